// Starts Python in a worker, and brings the page's explorers to life, the nearest first.

import * as address from "./address.js";
import { explorer, ownFile } from "./explorers.js";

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

function prepare(figure, python) {
  const opening = JSON.parse(figure.dataset.opening);
  const ask = async (event) => JSON.parse(await python({ name: figure.id, event }));
  const open = (opening.chooser ? ownFile : explorer)(figure, opening, ask);
  return {
    distance: () => Math.abs(figure.getBoundingClientRect().top),
    open: () => open().then(() => figure.classList.add("live"), (error) => {
      figure.classList.add("failed");
      figure.querySelector(".state").textContent = `${figure.dataset.excuse}, because its Python failed: ${error.message}`;
    }),
  };
}

export async function start(module, lock) {
  const python = startWorker();
  const started = python({ module, lock });
  const waiting = [...document.querySelectorAll(".explorer[data-recipe]")].map((figure) => prepare(figure, python));
  const visit = () => document.getElementById([...address.read().keys()][0])?.scrollIntoView();
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") visit(); // a reload keeps its place
  addEventListener("hashchange", visit);
  await started;
  while (waiting.length) await waiting.sort((a, b) => b.distance() - a.distance()).pop().open();
}
