// A JupyterLab plugin. Run All jumps to the last cell, past every prediction. In a lesson, and in
// no other notebook, this goes back to the first cell.
(() => {
  function isLesson(panel) {
    return (
      /(^|\/)\d\d_[^/]*\.ipynb$/.test(panel?.context?.path) &&
      panel.content.widgets?.some((cell) => /^(from|import) helpers\b/m.test(source(cell)))
    );
  }

  function source(cell) {
    return cell.model.sharedModel.getSource();
  }

  function toTop(notebook) {
    notebook.activeCellIndex = 0;
    notebook.deselectAll();
    notebook.scrollToItem(0, "start");
  }

  // The jump comes at once or, for Restart and Run All, when the new kernel is up.
  function undoJump(notebook, running) {
    const onMove = () => {
      if (notebook.activeCellIndex < notebook.widgets.length - 1) return;
      stop();
      requestAnimationFrame(() => toTop(notebook));
    };
    const stop = () => notebook.activeCellChanged.disconnect(onMove);
    notebook.activeCellChanged.connect(onMove);
    running.then(stop, stop);
    onMove();
  }

  const plugin = {
    id: "generalization-notebooks:start-at-top",
    autoStart: true,
    activate(app) {
      app.commands.commandExecuted.connect((_, { id, result }) => {
        const panel = app.shell.currentWidget;
        const runsAll = id === "notebook:run-all-cells" || id === "notebook:restart-run-all";
        if (runsAll && isLesson(panel)) undoJump(panel.content, result);
      });
    },
  };

  // The container that JupyterLab expects of a bundler. With no imports, none is needed.
  (window._JUPYTERLAB ??= {})["generalization-notebooks"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
