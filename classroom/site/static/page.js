// The theme, the contents, and the start of the explorers. This is a classic script, since a page
// that is opened as a file may not load modules and must still be able to say so.
{
  const script = document.currentScript, page = document.documentElement;
  const THEME = "generalization-theme";
  const remembered = (use) => {
    try { return use(localStorage); } catch { return null; } // a browser may forbid storage
  };
  page.dataset.theme = remembered((storage) => storage.getItem(THEME)) ?? "";

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (page.dataset.theme || system) === "dark" ? "light" : "dark";
    page.dataset.theme = next === system ? "" : next;
    remembered((storage) => storage.setItem(THEME, page.dataset.theme));
  }

  async function startExplorers() {
    const loading = document.querySelector(".loading");
    loading.textContent = "Loading Python for the sliders. You can read on.";
    page.dataset.python = "loading";
    try {
      if (location.protocol === "file:") throw new Error("the page was opened as a file, and Python needs a web server");
      const { start } = await import(new URL("live.js", script.src));
      await start(new URL(script.dataset.pyodide, location).href, new URL(script.dataset.lock, location).href);
      page.dataset.python = "ready";
    } catch (error) {
      for (const figure of document.querySelectorAll(".explorer[data-recipe]")) {
        figure.classList.add("failed");
        figure.querySelector(".state").textContent = `${figure.dataset.excuse}, because Python could not start: ${error.message}.`;
      }
      page.dataset.python = "failed";
    }
    loading.textContent = "";
  }

  addEventListener("DOMContentLoaded", () => {
    const theme = document.querySelector(".theme"), contents = document.getElementById("contents");
    theme.hidden = false;
    theme.onclick = switchTheme;
    contents.onclick = (event) => void (event.target.closest("a") && contents.togglePopover(false));
    if (script.dataset.pyodide) startExplorers();
  });
}
