// Keeps the site's files in the browser, so that it starts quickly, and works with no network. Work is kept elsewhere.
// hashes.json says what each file should hold, so a file is fetched again just when a new build has changed it.

{
  // This runs in the app's folder, and again in the one above it, for the front page.
  const APP = new URL(location.pathname.endsWith("/offline.js") ? "jupyter/" : "./", location);
  const [ROOT, HASHES] = [new URL("..", APP), new URL("hashes.json", APP)];
  const PATIENCE = 3000; // with a network that neither works nor fails
  // Every visit may need these, whatever the first one did.
  const ALWAYS = /^(index\.html|jupyter\/(notebooks|files|api|extensions|static|build\/themes)\/|jupyter\/[^/]+$)/;
  const opened = () => caches.open(`ruba ${APP.pathname}`);
  const addressOf = (name) => new URL(name.split("/").map(encodeURIComponent).join("/"), ROOT).href;
  let hashes;

  function nameOf(address) {
    const { origin, pathname } = new URL(address);
    if (origin !== ROOT.origin || !pathname.startsWith(ROOT.pathname)) return null;
    const name = decodeURIComponent(pathname.slice(ROOT.pathname.length)).replace(/(^|\/)$/, "$1index.html");
    return name === "index.html" || pathname.startsWith(APP.pathname) ? name : null;
  }

  async function knownHashes() {
    return (await (await opened()).match(HASHES))?.json() ?? {};
  }

  async function newestHashes() {
    try {
      const response = await fetch(HASHES, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) });
      if (response.status === 404) return {}; // the site is gone, and whatever has its place is shown
      const newest = await response.json();
      await (await opened()).put(HASHES, new Response(JSON.stringify(newest))).catch(() => null);
      return newest;
    } catch {
      return knownHashes();
    }
  }

  // Under the hash that it really has. The browser's own cache may hold that of an earlier build.
  async function fetched(name, cache) {
    const response = await fetch(addressOf(name), { cache });
    if (!response.ok) throw new Error(response.statusText);
    const content = await response.arrayBuffer();
    const digest = new DataView(await crypto.subtle.digest("SHA-256", content)).getBigUint64(0);
    const headers = new Headers(response.headers);
    headers.set("ruba-hash", digest.toString(16).padStart(16, "0"));
    if (name.endsWith(".wasm")) headers.set("Content-Type", "application/wasm");
    // A page that asks for a login is none of the site's.
    if (response.redirected && headers.get("ruba-hash") !== (await hashes)[name]) throw new Error("redirected");
    return new Response(content, { headers });
  }

  // Nothing, if it is no file of the site's, or cannot be had.
  async function fileCalled(name, event) {
    const hash = (await (hashes ??= knownHashes()))[name];
    if (!hash) return null;
    const fits = (response) => response?.headers.get("ruba-hash") === hash;
    const cache = await opened();
    const kept = await cache.match(addressOf(name));
    if (fits(kept)) return kept;
    try {
      let fresh = kept ? null : await fetched(name, "default");
      if (!fits(fresh)) fresh = await fetched(name, "reload");
      event.waitUntil(cache.put(addressOf(name), fresh.clone()).catch(() => null)); // storage may be full
      return fresh;
    } catch {
      return kept;
    }
  }

  // What the page fetched before this was in charge, and what another homework would need. The rest is let go.
  async function keep(event) {
    const [cache, names] = [await opened(), await (hashes = newestHashes())];
    const used = new Set(event.data.keep.map(nameOf));
    const kept = (await cache.keys()).filter(({ url }) => url !== HASHES.href);
    for (const name of Object.keys(names)) if (used.has(name) || ALWAYS.test(name)) await fileCalled(name, event);
    for (const request of kept) if (!names[nameOf(request.url)]) await cache.delete(request);
    event.source.postMessage("kept");
  }

  addEventListener("install", (event) => event.waitUntil((hashes = newestHashes())));
  addEventListener("message", (event) => event.data.keep && event.waitUntil(keep(event)));
  addEventListener("fetch", (event) => {
    const { request } = event;
    const name = request.method === "GET" && nameOf(request.url);
    if (!name) return;
    if (request.mode === "navigate" || name.endsWith("/checks.bundle")) hashes = newestHashes();
    event.respondWith(fileCalled(name, event).catch(() => null).then((file) => file ?? fetch(request)));
    event.stopImmediatePropagation();
  });
}
