// Joins each explorer of the page to its controls, to the painter and to Python in the worker.

import * as address from "./address.js";
import { mountControls } from "./controls.js";
import { mountPicture } from "./picture.js";

function startWorker() {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const broken = new Promise((_, reject) => (worker.onerror = (event) => reject(new Error(event.message ?? "its script did not load"))));
  return (message) => Promise.race([broken, new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.value);
    };
    worker.postMessage(message, [port2]);
  })]);
}

function explorer(figure, python) {
  const name = figure.id;
  const [fieldset, view, state, moment] = ["fieldset", ".view", ".state", ".moment"].map((part) => figure.querySelector(part));
  const ask = async (event) => JSON.parse(await python({ name, event }));
  const linked = () => ({ settings: address.read().get(name) ?? {}, width: view.clientWidth });
  let picture, link;

  const showControls = mountControls(fieldset, name, (event, slot) => picture.post(event, slot));
  showControls(JSON.parse(figure.dataset.opening));

  function show(frame, event) {
    picture.warn("");
    picture.show(frame);
    showControls(frame, event);
    const earlier = link;
    moment.href = link = address.fragment([[name, frame.link]]);
    if (event.type === "open" || event.type === "link" || link !== earlier) state.textContent = frame.refusal;
    if (earlier && link !== earlier) address.write(name, frame.link);
  }

  async function send(event) {
    try {
      show(await ask(event), event);
    } catch (error) {
      picture.warn(`Something went wrong here. Press Reset, or reload the page. ${error.message}`);
    }
  }

  moment.onclick = async (click) => {
    if (!navigator.clipboard) return; // without HTTPS, it is an ordinary link
    click.preventDefault();
    const copied = await navigator.clipboard.writeText(moment.href).then(() => true, () => false);
    state.textContent = copied ? "The link is copied." : "Copy the link from the address bar.";
  };

  async function open() {
    const event = { type: "open", recipe: figure.dataset.recipe, ...linked() };
    const frame = await ask(event);
    view.replaceChildren();
    picture = mountPicture(view, send);
    show(frame, event);
    fieldset.disabled = moment.hidden = false;
    figure.classList.add("live");
    addEventListener("hashchange", () => address.read().has(name) && picture.post({ type: "link", ...linked() }));
  }

  return {
    distance: () => Math.abs(figure.getBoundingClientRect().top),
    open: () => open().catch((error) => {
      figure.classList.add("failed");
      state.textContent = `This is a still picture, because its Python failed: ${error.message}`;
    }),
  };
}

export async function start(module, lock) {
  const python = startWorker();
  const started = python({ module, lock });
  const waiting = [...document.querySelectorAll(".explorer[data-recipe]")].map((figure) => explorer(figure, python));
  const visit = () => document.getElementById([...address.read().keys()][0])?.scrollIntoView();
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") visit(); // a reload keeps its place
  addEventListener("hashchange", visit);
  await started;
  while (waiting.length) await waiting.sort((a, b) => b.distance() - a.distance()).pop().open();
}
