// Starts Pyodide in the kernel's worker, on a host that may know no file type but .js.

import { loadPyodide as load } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

const streaming = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (pending, imports) => {
  const response = await pending;
  if (response.headers.get("Content-Type") === "application/wasm") return streaming(response, imports);
  return WebAssembly.instantiate(await response.arrayBuffer(), imports);
};

// These change when the site is built again, so the host is always asked.
async function fetched(name) {
  const response = await fetch(new URL(name, import.meta.url), { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} could not be fetched`);
  return response;
}

// As runtime.py writes it. Gives each file's path and content.
async function bundle(name) {
  const stream = (await fetched(name)).body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return index.map(([path, size]) => [path, bytes.subarray(end, (end += size))]);
}

async function start() {
  const script = fetched("start.py.txt").then((response) => response.text());
  const [[[, stdlib], ...packages], checks] = await Promise.all(["library.bundle", "checks.bundle"].map(bundle));
  const stdLibURL = URL.createObjectURL(new Blob([stdlib]));
  const python = await load({ indexURL: new URL(".", import.meta.url).href, stdLibURL, createPyodideModule });
  URL.revokeObjectURL(stdLibURL);
  const folders = new Set();
  for (const [path, content] of [...packages, ...checks]) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) python.FS.mkdirTree(folder);
    folders.add(folder);
    python.FS.writeFile(path, content, { canOwn: true });
  }
  python.runPython(await script, { globals: python.toPy({}) });
  return python;
}

const started = start();
started.catch(() => null); // the kernel reports it, when it asks

export async function loadPyodide({ env = {}, stdout, stderr }) {
  const python = await started;
  python.setStdout({ batched: stdout });
  python.setStderr({ batched: stderr });
  python.pyimport("os").environ.update(python.toPy(env));
  return python;
}
