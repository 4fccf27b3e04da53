// The keys of the talk, heard in its own page and in every frame, before any control hears them.

const TEXT = "textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=range])";
const CONTROL = `${TEXT}, input, select, [role=slider], .gen-picture`;
const PRESSABLE = `${CONTROL}, button, summary`;

const forward = () => turn(1);
const back = () => turn(-1);
const black = () => (find("#black").hidden = false);

// `unless` names what keeps a key for itself while it has the focus. A clicker's keys have none.
const KEYS = {
  pagedown: { act: forward },
  pageup: { act: back },
  arrowright: { act: forward, unless: CONTROL },
  arrowdown: { act: forward, unless: CONTROL },
  arrowleft: { act: back, unless: CONTROL },
  arrowup: { act: back, unless: CONTROL },
  " ": { act: forward, unless: PRESSABLE },
  home: { act: () => go(place.lesson, 0), unless: CONTROL },
  end: { act: () => go(place.lesson, -1), unless: CONTROL },
  n: { act: () => go(neighbour(1), 0), unless: TEXT },
  p: { act: () => go(neighbour(-1), 0), unless: TEXT },
  o: { act: toggleOutline, unless: TEXT },
  f: { act: toggleFullScreen, unless: TEXT },
  b: { act: black, unless: TEXT },
  ".": { act: black, unless: TEXT },
};

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
}

// What a key does, or nothing if it is the focused control's.
function actionFor(key, target) {
  const typed = find("#typed").textContent;
  if (!find("#black").hidden) return () => (find("#black").hidden = true);
  if (!target.closest(TEXT) && (typed ? /^[\d.,]$/ : /^\d$/).test(key)) {
    return () => (find("#typed").textContent = typed + key.replace(",", "."));
  }
  find("#typed").textContent = "";
  if (typed && key === "enter") return () => goToNumber(typed);
  if (key === "escape") target.blur();
  const { act, unless } = KEYS[key] ?? {};
  return unless && target.closest(unless) ? undefined : act;
}

function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || /^(Shift|F\d+)$/.test(event.key)) return;
  const act = actionFor(event.key.toLowerCase(), event.target);
  if (!act) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (act !== toggleOutline) find("#outline").close();
  act();
}

addEventListener("keydown", onKey, { capture: true });
