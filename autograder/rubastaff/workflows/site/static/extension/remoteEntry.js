// What a bundler would write: the container through which JupyterLite loads plugin.js, and lends it its own modules.

(() => {
  let scope;
  const shared = async (name) => (await Object.values(scope[name])[0].get())();
  (window._JUPYTERLAB ??= {}).rubamazzetto = {
    init: (given) => void (scope = given),
    get: async () => {
      const plugin = await (await import("./plugin.js")).makePlugin(shared);
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
