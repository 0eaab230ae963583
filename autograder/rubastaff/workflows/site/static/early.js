// Starts Python before the app has loaded, in a worker that the kernel is given when it first asks for one.

(async () => {
  const { serviceWorker } = navigator;
  const here = document.currentScript.src;
  performance.setResourceTimingBufferSize(1000); // from which the extension learns what to keep
  if (!serviceWorker || crossOriginIsolated) return; // the kernel then uses another kind of worker
  const Usual = Worker;
  let early;
  let isTooLate = false;
  window.Worker = function (address, options) {
    if (!String(address).includes("/comlink.worker.")) return new Usual(address, options);
    window.Worker = Usual;
    isTooLate = true;
    return early ?? new Usual(address, options);
  };
  // Files and input() go through the service worker, so it must be in charge before the worker is made.
  if (!serviceWorker.controller) {
    const inCharge = new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));
    await serviceWorker.register(new URL("service-worker.js?enableCache=false", here));
    await inCharge;
  }
  if (isTooLate) return;
  early = new Usual(new URL("early-worker.js", here), { type: "module" });
  early.onerror = () => (early = null);
})().catch(() => null); // Python then starts when the kernel does
