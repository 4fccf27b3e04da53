// A JupyterLite plugin. Autosave, Ctrl-S and Download each save. When two overlap, the second takes
// the first for another program, and asks whether to overwrite the file. This makes them take turns.
(() => {
  function saveInTurn(_panel, context) {
    const save = context.save.bind(context);
    let last = Promise.resolve();
    context.save = () => (last = last.then(save, save));
  }

  const plugin = {
    id: "saves-in-turn:plugin",
    autoStart: true,
    activate: (app) => app.docRegistry.addWidgetExtension("Notebook", { createNew: saveInTurn }),
  };

  // The container that JupyterLab expects of a bundler. With no imports, none is needed.
  (window._JUPYTERLAB ??= {})["saves-in-turn"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
