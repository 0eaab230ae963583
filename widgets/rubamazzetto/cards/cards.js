// Shared by the widgets that draw cards.

const spoken = (card) => `${card.value} of ${card.suit}`;

// Where the pips go, in percent: the rows of the two outer columns, then those of the middle one.
const PIPS = [
  [[], [50]], [[], [15, 85]], [[], [15, 50, 85]], [[15, 85], []], [[15, 85], [50]], [[15, 50, 85], []],
  [[15, 50, 85], [32]], [[15, 50, 85], [32, 68]], [[12, 37, 63, 88], [50]], [[12, 37, 63, 88], [25, 75]],
];

function cardFace(card) {
  if (!card) return el("span", { class: "rm-card rm-back", "aria-hidden": "true" });
  const [outer, middle] = PIPS[card.value - 1] ?? PIPS[0];
  const pip = (x, y) => el("span", { style: `left:${x}%;top:${y}%` }, card.symbol);
  const pips = [...outer.flatMap((y) => [pip(20, y), pip(80, y)]), ...middle.map((y) => pip(50, y))];
  return el(
    "span",
    { class: `rm-card rm-${card.suit}`, "data-card": spoken(card), "aria-hidden": "true" },
    el("span", { class: "rm-corner" }, card.value, el("small", {}, card.symbol)),
    el("span", { class: pips.length === 1 ? "rm-pips rm-single" : "rm-pips" }, pips),
  );
}
