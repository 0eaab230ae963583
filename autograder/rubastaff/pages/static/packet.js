// The marking screen. Each hand-in is an inert template until its turn, so a long packet opens at once.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [stage, editor, jump, marker] = ["#stage", "#editor", "#jump", "#marker"].map((id) => one(id));
const templates = all("template");
const questions = all(".question");
const cells = questions.map((question) => question.dataset.cell);
const labels = all("option").map((option) => option.textContent);
const marks = new Marks({ ...stage.dataset }, () => (one("#unsaved").hidden = false));
// Columns and type size, from the easiest to read.
const LAYOUTS = [[1, 14], [2, 14], [2, 13], [2, 12], [2, 11], [3, 11], [3, 10], [3, 9]];
const NARROW = matchMedia("(max-width: 760px)"); // as in packet.css

let place = 0; // which hand-in
let current = 0; // which question a digit answers
let scored = -1; // which one was answered last
let picked = -1; // which line

const itemAt = (n) => templates[n].dataset.item;
const isMarked = (n) => cells.every((cell) => marks.of(itemAt(n)).levels[cell]);
const isNeeded = (n) => "needed" in templates[n].dataset;

function fit() {
  const work = one(".work");
  const fits = ([columns, size]) => {
    Object.assign(work.style, { columnCount: columns, fontSize: `${size}px` });
    return work.scrollWidth <= work.clientWidth && work.scrollHeight <= work.clientHeight;
  };
  if (NARROW.matches) fits(["auto", 12]);
  else if (!LAYOUTS.some(fits)) fits(["auto", 13]);
}

function drawLines(mark) {
  all(".said").forEach((note) => note.remove());
  all(".line").forEach((line, n) => {
    line.classList.toggle("picked", n === picked);
    if (!mark.lines[n]) return;
    line.classList.remove("folded");
    line.after(Object.assign(document.createElement("div"), { className: "said", textContent: mark.lines[n] }));
  });
  fit();
  one(".picked")?.scrollIntoView({ block: "nearest" });
}

function drawText(button, text, otherwise) {
  one("span", button).textContent = text ? text.slice(0, 140) + (text.length > 140 ? "…" : "") : otherwise;
  button.setAttribute("aria-pressed", Boolean(text));
}

// A score keeps what the cell was worth when it was given, in case that changes before a newer packet.
function inWords({ points, most }, question) {
  if (most !== undefined && most !== Number(question.dataset.most)) return `${points} of ${most}, to be scaled`;
  return `${points} ${points === 1 ? "point" : "points"}`;
}

function drawRubric(mark) {
  questions.forEach((question, n) => {
    const level = mark.levels[cells[n]];
    question.classList.toggle("current", n === current);
    one("output", question).textContent = level ? inWords(level, question) : "";
    for (const button of all(".level", question)) {
      const isChosen = level?.points === Number(button.dataset.points) && level.text === button.dataset.text;
      button.setAttribute("aria-pressed", isChosen);
    }
    for (const button of all(".stock", question)) {
      button.setAttribute("aria-pressed", (mark.stock[cells[n]] ?? []).includes(button.dataset.text));
    }
    drawText(one(".own", question), mark.texts[cells[n]], "Your own words…");
  });
  drawText(one("#ask"), mark.question, "Ask the instructor…");
}

function drawProgress() {
  const places = [...templates.keys()];
  const done = places.map(isMarked);
  const needed = places.filter(isNeeded);
  const count = needed.filter((n) => done[n]).length;
  const fresh = places.filter((n) => marks.of(itemAt(n)).time > marks.recall("downloaded")).length;
  const state = fresh ? `${fresh} not downloaded yet.` : count ? "All downloaded." : "";
  one("#progress").textContent = `${count} of ${needed.length} marked. ${state}`;
  all("option").forEach((option, n) => (option.textContent = labels[n] + (done[n] ? " ✓" : "")));
  jump.selectedIndex = place;
  one("#undo").disabled = !marks.steps.length;
}

function draw() {
  const mark = marks.of(itemAt(place));
  drawLines(mark);
  drawRubric(mark);
  drawProgress();
}

function change(edit) {
  marks.change(itemAt(place), edit);
  draw();
}

function show(n) {
  place = Math.max(0, Math.min(templates.length - 1, n));
  current = Math.max(0, cells.findIndex((cell) => !marks.of(itemAt(place)).levels[cell]));
  scored = picked = -1;
  stage.replaceChildren(templates[place].content.cloneNode(true));
  scrollTo(0, 0);
  all("img").forEach((picture) => picture.addEventListener("load", fit));
  marks.keep("place", itemAt(place));
  draw();
}

function nextUnmarked() {
  const order = templates.map((_, n) => (place + 1 + n) % templates.length);
  show(order.find((n) => isNeeded(n) && !isMarked(n)) ?? place);
}

function score(button) {
  scored = questions.indexOf(button.closest(".question"));
  current = (scored + 1) % questions.length;
  const [points, most] = [button.dataset.points, questions[scored].dataset.most].map(Number);
  change((mark) => (mark.levels[cells[scored]] = { points, most, text: button.dataset.text }));
}

function undo() {
  const item = marks.undo();
  if (item) show(templates.findIndex((template) => template.dataset.item === item));
}

function clearScore() {
  const last = cells.findLastIndex((cell) => marks.of(itemAt(place)).levels[cell]);
  if (last < 0) return;
  current = last;
  change((mark) => delete mark.levels[cells[last]]);
}

function toggleStock(button) {
  const { text } = button.dataset;
  const { cell } = button.closest(".question").dataset;
  const toggled = (texts) => (texts.includes(text) ? texts.filter((other) => other !== text) : [...texts, text]);
  change((mark) => {
    if (picked < 0) mark.stock[cell] = toggled(mark.stock[cell] ?? []);
    else mark.lines[picked] = toggled((mark.lines[picked] ?? "").split("\n").filter(Boolean)).join("\n");
  });
}

const joined = (own, added) => (own?.includes(added) ? own : [own, added].filter(Boolean).join("\n"));

// Only what was said of the code carries over, and comments on lines only if the code is the same. No words are lost.
function asTheOneBefore() {
  if (!place) return;
  const before = marks.of(itemAt(place - 1));
  const [theirs, ours] = [place - 1, place].map((n) => all(".line", templates[n].content));
  const [from, to] = [theirs, ours].map((lines) => lines.filter((line) => line.textContent.trim()));
  change((mark) => {
    for (const cell of all("[data-on-code]").map((question) => question.dataset.cell)) {
      if (before.levels[cell]) mark.levels[cell] = before.levels[cell];
      if (before.stock[cell]) mark.stock[cell] = [...new Set([...(mark.stock[cell] ?? []), ...before.stock[cell]])];
      if (before.texts[cell]) mark.texts[cell] = joined(mark.texts[cell], before.texts[cell]);
    }
    for (const [n, text] of "likeLast" in templates[place].dataset ? Object.entries(before.lines) : []) {
      const line = to[from.indexOf(theirs[n])];
      const here = ours.indexOf(line);
      if (line?.textContent === theirs[n].textContent) mark.lines[here] = joined(mark.lines[here], text);
    }
  });
}

function write(label, text, save, isForStudent = true) {
  const box = one("textarea");
  one("span", editor).textContent = label;
  box.value = text ?? "";
  const preview = () => one("#preview").replaceChildren(...asShown(box.value.trim(), stage.dataset.markup));
  let hasBegun = false;
  box.oninput = () => {
    hasBegun = marks.change(itemAt(place), (mark) => save(mark, box.value.trim()), hasBegun) || hasBegun;
    preview();
  };
  one("#shown").hidden = !isForStudent;
  preview();
  editor.showModal();
}

function comment(question) {
  const mark = marks.of(itemAt(place));
  if (!question && picked >= 0) {
    return write(`On ${placeOf(one(".picked"))}`, mark.lines[picked], (mark, text) => (mark.lines[picked] = text));
  }
  question ??= questions[scored < 0 ? current : scored];
  const { cell } = question.dataset;
  write(one("h2 span", question).textContent, mark.texts[cell], (mark, text) => (mark.texts[cell] = text));
}

function ask() {
  const label = "A question for the instructor. The student does not see it.";
  write(label, marks.of(itemAt(place)).question, (mark, text) => (mark.question = text), false);
}

function pick(n) {
  picked = n;
  draw();
}

function stepLine(by) {
  const lines = all(".line");
  const shown = [...lines.keys()].filter((n) => lines[n].offsetParent && lines[n].textContent.trim());
  const from = shown.includes(picked) ? shown.indexOf(picked) : Math.min(0, -by);
  pick(shown.at((from + by) % shown.length) ?? -1);
}

function unfold() {
  document.body.classList.toggle("unfolded");
  fit();
}

function download() {
  marks.download(templates, cells, marker.value.trim() || stage.dataset.marker);
  drawProgress();
}

const KEYS = {
  Enter: () => show(place + 1),
  ArrowRight: () => show(place + 1),
  ArrowLeft: () => show(place - 1),
  ArrowDown: () => stepLine(1),
  ArrowUp: () => stepLine(-1),
  Escape: () => pick(-1),
  Backspace: clearScore,
  "=": asTheOneBefore,
  c: () => comment(),
  g: unfold,
  n: nextUnmarked,
  q: ask,
  w: download,
};

function actionFor(key) {
  const level = all(".level", questions[current]).find((button) => button.dataset.key === key);
  const stock = all(".stock").find((button) => button.dataset.key === key);
  return level ? () => score(level) : stock ? () => toggleStock(stock) : KEYS[key];
}

function closeEditor() {
  editor.close();
  draw();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = editor.open || target === marker;
  if ((event.ctrlKey || event.metaKey) && key === "z" && !isTyping) return event.preventDefault(), undo();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (editor.open) {
    if (key === "Enter" && !event.shiftKey) event.preventDefault(), closeEditor();
  } else if (target === marker) {
    if (key === "Enter" || key === "Escape") marker.blur();
  } else if (target !== jump && !(key === "Enter" && target.matches("button"))) {
    const action = actionFor(key.length === 1 ? key.toLowerCase() : key);
    if (action) event.preventDefault(), action();
  }
});

const CLICKS = {
  ".level": score,
  ".stock": toggleStock,
  ".own": (button) => comment(button.closest(".question")),
  ".line": (line) => (line.matches(".picked") ? comment() : pick(all(".line").indexOf(line))),
  ".fold": unfold,
  img: (picture) => picture.classList.toggle("large"),
  "#ask": ask,
  "#undo": undo,
  "#same": asTheOneBefore,
  "#previous": KEYS.ArrowLeft,
  "#next": KEYS.ArrowRight,
  "#download": download,
  "#editor button": closeEditor,
};

document.addEventListener("click", (event) => {
  // After a click with the mouse, Enter must still mean "next".
  if (event.detail) event.target.closest("button")?.blur();
  const selector = Object.keys(CLICKS).find((each) => event.target.closest(each));
  if (selector) CLICKS[selector](event.target.closest(selector));
});

editor.addEventListener("close", draw);
jump.addEventListener("change", () => (show(jump.selectedIndex), jump.blur()));
marker.addEventListener("input", () => marks.rename(marker.value));
addEventListener("resize", fit);
addEventListener("beforeunload", (event) => marks.unsaved.size && event.preventDefault());

marker.value = marks.recall("name") ?? marker.value;
show(templates.findIndex((template) => template.dataset.item === marks.recall("place")));
