const frame = this.closest(".explorer-frame");
const describe = () => {
  for (const slider of frame.querySelectorAll(".widget-hslider")) {
    const handle = slider.querySelector(".noUi-handle");
    handle?.setAttribute("aria-label", slider.querySelector(".widget-label").textContent);
    handle?.setAttribute("aria-valuetext", slider.querySelector(".widget-readout").textContent);
  }
  // Or JupyterLab would take the up and down keys for itself.
  for (const list of frame.querySelectorAll("select")) list.dataset.lmSuppressShortcuts = "true";
  frame.querySelector(".explorer-picture")?.setAttribute("alt", "");
  for (const words of frame.querySelectorAll(".explorer-readout, .explorer-status")) {
    words.setAttribute("role", "status");
    words.setAttribute("aria-live", "polite");
  }
};
describe();
new MutationObserver(describe).observe(frame, { childList: true, subtree: true });
