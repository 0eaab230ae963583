// Motion on the felt. The new position is always drawn at once; cards then travel from where they were.

function placesOn(felt) {
  const places = new Map();
  for (const node of felt.querySelectorAll("[data-card], [data-place]")) {
    places.set(node.dataset.place ?? node.dataset.card, node.getBoundingClientRect());
  }
  return places;
}

function animateTurn(felt, before, last, milliseconds) {
  if (!milliseconds || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const timing = { duration: milliseconds, easing: "ease-in-out" };
  const offset = (from, to) => `${from.left - to.left}px ${from.top - to.top}px`;
  const played = last && spoken(last.card);

  for (const node of felt.querySelectorAll("[data-card]")) {
    const name = node.dataset.card;
    const from = before.get(name) ?? before.get(name === played ? `hand ${last.player}` : "pile");
    if (from) node.animate({ translate: [offset(from, node.getBoundingClientRect()), "0 0"] }, timing);
  }
  if (!last) return;

  const frame = felt.getBoundingClientRect();
  const stash = felt.querySelector(`[data-place="stash ${last.player}"]`).getBoundingClientRect();
  const fly = (card, from, delay) => {
    if (!from) return;
    const [left, top] = [from.left - frame.left - felt.clientLeft, from.top - frame.top - felt.clientTop];
    const ghost = el("span", { class: "rm-ghost", style: `left:${left}px;top:${top}px` }, cardFace(card));
    ghost.firstChild.removeAttribute("data-card");
    felt.append(ghost);
    const path = { translate: ["0 0", offset(stash, from)], opacity: [1, 1, 1, 0] };
    ghost.animate(path, { ...timing, delay, fill: "both" }).onfinish = () => ghost.remove();
  };
  last.taken.forEach((card) => fly(card, before.get(spoken(card)), 0));
  for (const victim of last.victims) {
    for (let n = 0; n < 6; n++) fly(null, before.get(`stash ${victim}`), (n * milliseconds) / 10);
    const shake = { translate: ["0", "-7px", "6px", "-4px", "2px", "0"] };
    felt.querySelector(`[data-seat="${victim}"]`).animate(shake, timing);
  }
}
