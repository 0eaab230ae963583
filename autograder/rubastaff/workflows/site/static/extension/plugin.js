// The kit's extension on a course's site: it keeps students' work, and makes the kernel behave as JupyterLab's does.

import { showBar } from "./bar.js";
import { Copies } from "./copies.js";
import { mended, offerRestart } from "./kernel.js";
import { keepSaved } from "./saving.js";

const KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel";
const FRONT_PAGES_WORKER = "../offline.js";
const PATIENCE = 10_000;
const NO_PYTHON = "Python could not start. Check your connection, and reload this page. Your work is kept.";
const FLOOD = "A cell is still running, and shows too much. If it never ends, press ■.";
const NO_INPUT = "The checks work here, but input() does not. It needs an ordinary window, and an address that starts with https.";

const renew = (address) => fetch(address, { cache: "no-cache" }).then((response) => response.arrayBuffer());

function tellTheKernelItsFile(PageConfig, path) {
  const settings = JSON.parse(PageConfig.getOption("litePluginSettings"));
  settings[KERNEL].loadPyodideOptions.env = { JPY_SESSION_NAME: path };
  PageConfig.setOption("litePluginSettings", JSON.stringify(settings));
}

// Files and input() reach the kernel through the service worker, which on a first visit is still being installed.
async function serviceWorkerIsReady(manager) {
  if (!navigator.serviceWorker) return false;
  const active = manager.ready.then(() => navigator.serviceWorker.ready);
  await Promise.race([active.catch(() => null), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);
  return manager.enabled;
}

// JupyterLite removes every service worker that it has not seen before, and with no network none could come back.
function vouchForServiceWorkers(base, version) {
  for (const name of ["service-worker.js?enableCache=false", FRONT_PAGES_WORKER]) localStorage.setItem(`${new URL(name, base)}-version`, version);
}

async function keepForOffline(base) {
  await navigator.serviceWorker.register(new URL(FRONT_PAGES_WORKER, base));
  navigator.serviceWorker.onmessage = () => (document.body.dataset.rubaKept = "");
  const used = performance.getEntriesByType("resource").map(({ name }) => name);
  navigator.serviceWorker.controller.postMessage({ keep: used });
}

// The front page's links ask for the copy that was last worked in. Any other address means the file that it names.
async function followTheLink(copies, path) {
  if (!new URLSearchParams(location.search).has("latest")) return;
  // The app reads its address only when every plugin has started.
  history.replaceState(null, "", copies.addressOf(await copies.lastWorkedIn().catch(() => path)));
}

export async function makePlugin(shared) {
  const names = ["@jupyterlab/coreutils", "@jupyterlab/apputils", "@jupyterlab/notebook", "@jupyterlite/services", "@jupyterlite/apputils"];
  const [{ PageConfig }, dialogs, { INotebookTracker }, { IKernelSpecs }, { IServiceWorkerManager }] = await Promise.all(names.map(shared));
  const base = PageConfig.getBaseUrl();
  const path = new URLSearchParams(location.search).get("path") ?? "";
  tellTheKernelItsFile(PageConfig, path);
  vouchForServiceWorkers(base, PageConfig.getOption("appVersion"));
  // A list of files that the browser kept from last week would lack this week's homework.
  const folder = encodeURIComponent(path.split("/")[0]);
  const lists = ["api/contents/all.json", ...(path.includes("/") ? [`api/contents/${folder}/all.json`, `files/${folder}/${folder}.ipynb`] : [])];
  await Promise.allSettled(lists.map((name) => renew(base + name)));

  return {
    id: "rubamazzetto:site",
    autoStart: true,
    requires: [IKernelSpecs, IServiceWorkerManager, INotebookTracker],
    async activate(app, kernels, serviceWorker, notebooks) {
      const copies = new Copies(app.serviceManager.contents, base, JSON.parse(PageConfig.getOption("rubaHomeworks")), path);
      await followTheLink(copies, path);
      let saver, bar;
      notebooks.widgetAdded.connect(async (_, panel) => {
        await panel.context.ready;
        saver = keepSaved(panel.context, copies, (...news) => bar.showSaving(...news));
        bar = showBar(copies, saver, panel, dialogs);
      });
      await app.activatePlugin(KERNEL);
      const create = kernels.factories.get("python");
      kernels.factories.set("python", async (options) => {
        if (!(await serviceWorkerIsReady(serviceWorker))) bar?.say(NO_INPUT, "python");
        const kernel = await mended(create, options, path, {
          beforeRunning: () => saver?.saveCode(),
          onFlood: (isFlooding) => bar?.say(isFlooding ? FLOOD : "", "flood"),
        });
        kernel.ready.catch(() => kernel.isDisposed || bar?.say(NO_PYTHON, "python"));
        kernel.ready.then(() => keepForOffline(base)).catch(() => null);
        return kernel;
      });
      offerRestart(notebooks, dialogs);
    },
  };
}
