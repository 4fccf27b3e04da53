// The talk: which slide of which lesson shows. The address holds its number, for a reload.

const find = (selector) => document.querySelector(selector);
const lessons = [...document.querySelectorAll("iframe")].map((frame) => new Lesson(frame));
let place = { lesson: lessons[0], index: 0, ready: false };

// A negative index counts from the lesson's end.
async function go(lesson, index, unfolded = false) {
  if (!lesson) return;
  place.lesson.hide();
  const wanted = (place = { lesson, index, ready: false });
  if (!lesson.slides.length) {
    label("", "");
    window.focus();
    find("#waiting").textContent = `Running lesson ${lesson.number}…`;
    try {
      await lesson.load();
    } catch (error) {
      if (place === wanted) find("#waiting").textContent = error.message;
      return;
    }
    if (place !== wanted) return;
  }
  const last = lesson.slides.length - 1;
  place = { lesson, index: index < 0 ? last : Math.min(index, last), ready: true };
  const slide = lesson.slides[place.index];
  find("#waiting").textContent = "";
  lesson.show(slide, unfolded);
  label(slide.dataset.number, slide.dataset.title);
  history.replaceState(null, "", `#${slide.dataset.number}`);
}

function label(number, title) {
  find("#place b").textContent = number;
  find("#place span").textContent = title;
  document.title = `${number} ${title}`.trim() || "Slides";
}

function neighbour(direction) {
  return lessons[lessons.indexOf(place.lesson) + direction];
}

function turn(direction) {
  const { lesson, index, ready } = place;
  if (!ready || lesson.step(direction)) return;
  if (lesson.slides[index + direction]) go(lesson, index + direction, direction < 0);
  else go(neighbour(direction), direction < 0 ? -1 : 0, direction < 0);
}

// "2.5" is a slide of lesson 2, and "5" one of the lesson that shows.
function goToNumber(text) {
  const [, number = place.lesson.number, slide] = text.match(/^(?:(\d+)\.)?(\d+)$/) ?? [];
  const lesson = slide && lessons.find((each) => each.number === number);
  if (lesson) go(lesson, Math.max(slide - 1, 0));
  return Boolean(lesson);
}

function toggleOutline() {
  if (find("#outline").open) return find("#outline").close();
  const entries = lessons.flatMap((lesson) =>
    (lesson.slides.length ? lesson.slides : [null]).map((slide, index) => {
      const entry = document.createElement("button");
      const { number, title } = slide?.dataset ?? { number: `${lesson.number}.1`, title: "…" };
      entry.textContent = `${number} ${title}`;
      entry.className = index ? "" : "opening";
      entry.autofocus = lesson === place.lesson && index === place.index;
      entry.onclick = () => {
        find("#outline").close();
        go(lesson, index);
      };
      return entry;
    }),
  );
  find("#outline nav").replaceChildren(...entries);
  find("#outline").showModal();
}

async function loadAhead() {
  for (const lesson of new Set([place.lesson, ...lessons])) await lesson.load().catch(() => {});
}

// The footer's buttons leave the focus alone, so that the space bar does not press them again.
find("footer").onmousedown = (event) => event.preventDefault();
find("#place").onclick = toggleOutline;
find("#back").onclick = () => turn(-1);
find("#forward").onclick = () => turn(1);
find("#outline").onclick = (event) => event.target.matches("dialog") && event.target.close();
find("#black").onclick = () => (find("#black").hidden = true);
addEventListener("resize", () => place.lesson.fit());
addEventListener("hashchange", () => goToNumber(location.hash.slice(1)));
if (!goToNumber(location.hash.slice(1))) go(lessons[0], 0);
loadAhead();
