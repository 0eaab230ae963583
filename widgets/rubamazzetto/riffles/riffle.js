// Shows riffles one card at a time. A card keeps the colour of its place in the first deck.

const UNFOLLOWED =
  "This riffle cannot be followed card by card: its result is not what its bits call for. " +
  'Each strip is what it returns for that many rounds. check("riffle") says more.';

function render({ model, el: host }) {
  const { cards, orders, bits, cut, trouble } = stateOf(model);
  const root = widgetRoot(model, "riffle", "A riffle, card by card");
  host.append(root);
  if (trouble) return void root.append(troublePanel(trouble));

  const size = cards.length;
  // From dark blue to light yellow, so that the order can be read without telling colours apart.
  const tint = (n) => `background:oklch(${0.38 + (0.52 * n) / (size - 1)} 0.15 ${280 - (180 * n) / (size - 1)})`;
  const pile = (label, order, newest) => {
    const card = (n) => el("span", { class: `rm-tinted ${n === newest ? "rm-newest" : ""}`, style: tint(n) }, cardFace(cards[n]));
    const names = order.map((n) => spoken(cards[n])).join(", ") || "empty";
    return el("div", {}, label, el("div", { class: "rm-cards", role: "img", "aria-label": `${label}: ${names}` }, order.map(card)));
  };
  const strip = (order, r) =>
    el("div", { class: "rm-strip" }, el("span", {}, r ? counted(r, "riffle") : "fresh"), order.map((n) => el("span", { style: tint(n) })));

  if (!bits.length) return void root.append(el("strong", { role: "status" }, UNFOLLOWED), el("div", {}, orders.map(strip)));

  const usual = Math.floor(size / 2);
  const say = el("strong", { role: "status" });
  const scene = el("div", { class: "rm-scene" });
  const steps = stepper(bits.length * (size + 1) - 1, 0, (step) => {
    const [round, fallen] = [Math.floor(step / (size + 1)), step % (size + 1)];
    const done = orders[round + 1].slice(0, fallen);
    const halves = [orders[round].slice(0, cut), orders[round].slice(cut)];
    const left = halves.map((half) => half.filter((n) => !done.includes(n)));
    const newest = done.at(-1);
    const side = halves[0].includes(newest) ? 0 : 1;
    const forced = left[1 - side].length === 0;
    const told = () => `${spoken(cards[newest])} falls from the ${side ? "second" : "first"} half${forced ? ", since the other is empty" : ""}.`;
    say.textContent = `Riffle ${round + 1}: ${fallen ? told() : `the deck is cut after ${counted(cut, "card")}${cut === usual ? "" : `, and the rule says ${usual}`}.`}`;
    const bit = (value, n) => (n === fallen - 1 && !forced ? `[${value}]` : ` ${value} `);
    scene.replaceChildren(
      el("div", { class: "rm-bits" }, `Bits, as they are used: ${bits[round].map(bit).join("")}`),
      el("div", { class: "rm-groups" }, pile("First half (0)", left[0]), pile("Second half (1)", left[1])),
      pile("New deck", done, newest),
      el("div", {}, orders.slice(0, round + 1 + (fallen === size)).map(strip)),
    );
  });
  root.append(steps.node, say, scene);
}

export default { render };
