// Joins one <figure> to its controls, to the painter and to Python. `ask(event)` promises a frame.
// Each kind shows its controls at once, and returns the function that brings it to life.

import * as address from "./address.js";
import { mountChooser } from "./chooser.js";
import { mountControls } from "./controls.js";
import { mountPicture } from "./picture.js";

// The controls and the picture. `after(frame, event)` is told of each frame that they show.
function board(figure, ask, after = () => {}) {
  const fieldset = figure.querySelector(".settings"), view = figure.querySelector(".view");
  let picture;
  const post = (event, slot) => picture.post(event, slot);
  const showControls = mountControls(fieldset, figure.id, post);

  function show(frame, event) {
    picture.warn("");
    picture.show(frame);
    showControls(frame, event);
    after(frame, event);
  }

  async function send(event) {
    try {
      const frame = await ask(event);
      if (picture) show(frame, event);
    } catch (error) {
      picture?.warn(`Something went wrong here. Press Reset, or reload the page. ${error.message}`);
    }
  }

  return {
    post,
    showControls,
    async open(details) {
      const event = { type: "width", width: view.clientWidth, ...details };
      const frame = await ask(event);
      view.replaceChildren();
      picture = mountPicture(view, send);
      show(frame, event);
      fieldset.disabled = false;
    },
    close() {
      picture?.close();
      picture = null;
      view.replaceChildren();
      fieldset.replaceChildren();
    },
  };
}

export function explorer(figure, opening, ask) {
  const name = figure.id, state = figure.querySelector(".state"), moment = figure.querySelector(".moment");
  const settings = () => address.read().get(name) ?? {};
  let link;

  const { open, post, showControls } = board(figure, ask, (frame, event) => {
    const earlier = link;
    link = address.fragment([[name, frame.link]]);
    if (link === earlier && !event.settings) return;
    moment.href = link;
    state.textContent = frame.refusal;
    if (!event.settings) address.write(name, frame.link);
  });
  showControls(opening);

  moment.onclick = async (click) => {
    if (!navigator.clipboard) return; // without HTTPS, it is an ordinary link
    click.preventDefault();
    const copied = await navigator.clipboard.writeText(moment.href).then(() => true, () => false);
    state.textContent = copied ? "The link is copied." : "Copy the link from the address bar.";
  };

  return async () => {
    await open({ recipe: figure.dataset.recipe, settings: settings() });
    moment.hidden = false;
    addEventListener("hashchange", () => address.read().has(name) && post({ type: "settle", settings: settings() }));
  };
}

// It holds a new explorer for each file, and for each choice of columns.
export function ownFile(figure, opening, ask) {
  const fieldset = figure.querySelector(".chooser");
  let held, version;

  async function choose(event, details) {
    const state = await ask({ type: "chooser", event, ...details });
    if (version !== (version = state.version)) {
      held?.close();
      held = state.exploring ? board(figure, ask) : null;
      await held?.open();
    }
    return state;
  }

  const chooser = mountChooser(fieldset, choose, { paths: false });
  chooser.show(opening.chooser);

  return async () => {
    chooser.show(await choose({}, { recipe: figure.dataset.recipe }));
    fieldset.disabled = false;
  };
}
