// Starts Pyodide in the kernel's worker, on a host that may know no file type but .js.

import { loadPyodide as load } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";

const streaming = WebAssembly.instantiateStreaming;
WebAssembly.instantiateStreaming = async (pending, imports) => {
  const response = await pending;
  if (response.headers.get("Content-Type") === "application/wasm") return streaming(response, imports);
  return WebAssembly.instantiate(await response.arrayBuffer(), imports);
};

export async function loadPyodide(options) {
  // These change whenever the site is built again, and an old one of either would not fit a new one of the other.
  const renew = async (name) => (await fetch(new URL(name, import.meta.url), { cache: "no-cache" })).arrayBuffer();
  await Promise.allSettled(["pyodide-lock.json", "checks-0.zip"].map(renew));
  return load({ ...options, createPyodideModule });
}
