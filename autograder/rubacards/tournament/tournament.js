"use strict";
// Draws the frames of one game. They are worked out by the kit, so nothing here knows a rule.

const { cards, games } = JSON.parse(document.getElementById("data").textContent);
const dialog = document.querySelector("dialog");
const slider = dialog.querySelector("input");
let game;

function element(className, textContent = "") {
  return Object.assign(document.createElement("div"), { className, textContent });
}

function card(letter, lit) {
  if (!letter) return element("playing-card empty");
  const made = element(lit.includes(letter) ? "playing-card lit" : "playing-card", cards[letter][0]);
  made.style.color = cards[letter][1];
  return made;
}

function narration(seats, turn, [played, ...taken]) {
  if (!played) return `${game.ending} The score is ${seats[0][3]} to ${seats[1][3]}.`;
  const [, top, size] = seats[1 - turn];
  const named = (letter) => (letter === top ? `the stash of ${size} under ` : "") + cards[letter][0];
  const outcome = taken.length ? `takes ${taken.map(named).join(" and ")}` : "leaves it on the table";
  return `${game.names[turn]} plays ${cards[played][0]}, and ${outcome}.`;
}

function draw() {
  const [seats, table, pile, turn, lit] = game.frames[slider.value];
  dialog.querySelectorAll(".seat").forEach((row, seat) => {
    const [hand, top, size, points] = seats[seat];
    row.classList.toggle("turn", seat === turn && lit !== "");
    row.replaceChildren(
      element("who", game.names[seat]),
      ...[...hand].map((letter) => card(letter, lit)),
      element("push"),
      card(top, lit),
      element("stash", `${size} cards\n${points} points`),
    );
  });
  dialog.querySelector(".middle").replaceChildren(...[...table].map((letter) => card(letter, lit)));
  const place = lit ? `Move ${Number(slider.value) + 1} of ${slider.max}, with ${pile} cards in the pile. ` : "";
  document.getElementById("told").textContent = place + narration(seats, turn, lit);
}

function step(by) {
  slider.stepUp(by);
  draw();
}

document.querySelector("table").addEventListener("click", ({ target }) => {
  if (!target.dataset.game) return;
  game = games[target.dataset.game];
  Object.assign(slider, { max: game.frames.length - 1, value: 0 });
  draw();
  dialog.showModal();
});
dialog.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && event.target !== slider) step(by);
});
slider.addEventListener("input", draw);
document.getElementById("back").addEventListener("click", () => step(-1));
document.getElementById("forward").addEventListener("click", () => step(1));
