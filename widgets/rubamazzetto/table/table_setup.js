// The form that sets up the next game, and the choice of pace.

function choice(options, value, onchange) {
  const node = el("select", { onchange }, options.map(([key, text]) => el("option", { value: key }, text)));
  node.value = value;
  return node;
}

const labelled = (text, control) => el("label", {}, text, control);

function paceChoice(seconds, onchange) {
  const paces = new Map([[2, "Slow"], [1, "Normal"], [0.4, "Fast"], [0, "Instant"]]);
  if (!paces.has(seconds)) paces.set(seconds, `${seconds} s`);
  return choice([...paces, [-1, "Step by step"]], seconds, onchange);
}

function setupForm(state) {
  const { form } = state;
  const names = [...form.choices.entries()];
  const seats = Array.from({ length: form.mostPlayers }, (_, p) =>
    labelled(`Player ${p}`, choice(names.slice(p ? 1 : 0), form.seats[p] ?? form.seats.at(-1))),
  );
  const showSeats = () => seats.forEach((seat, p) => (seat.hidden = p >= players.value));
  const players = choice(seats.map((_, p) => [p + 1, p + 1]).slice(1), form.seats.length, showSeats);
  const rules = choice([["hw4", "HW4: one match"], ["hw5", "HW5: sums"]], state.sums ? "hw5" : "hw4");
  rules.disabled = form.fixedRules;
  const values = el("input", { type: "number", min: 2, max: form.mostValues, value: state.K });
  const seed = el("input", { type: "number", placeholder: "any" });
  showSeats();
  return {
    node: el(
      "details",
      {},
      el("summary", {}, "Set up the next game"),
      el("div", { class: "rm-bar rm-form" }, labelled("Rules", rules), labelled("Players", players), labelled("K", values), labelled("Seed", seed)),
      el("div", { class: "rm-bar rm-form" }, seats),
      el("div", {}, "Then press New game. To watch, give player 0 to a computer."),
    ),
    read: () => ({
      rules: rules.value,
      K: +values.value,
      seed: seed.value === "" ? null : +seed.value,
      seats: seats.slice(0, players.value).map((seat) => +seat.lastChild.value),
    }),
  };
}
