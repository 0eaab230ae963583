// Draws the state that the kernel sends, and sends back clicks. It holds the selection, and no rules.

const PATIENCE = 4000;
const RESTARTED = "The kernel has restarted, so this game has stopped. Run this cell again, after the cells above it.";
const SILENT = "The kernel is not answering. If a cell is running, wait. If the kernel was restarted, run this cell again.";
const KEYS = "Keys: arrows move between cards, Space or Enter selects, P plays, H hints, U undoes, Esc clears.";

function stacked(face, size, place) {
  const edges = Array.from({ length: Math.min(7, Math.floor(size / 3) + (size > 1)) }, (_, n) => n + 1);
  const shadow = edges.map((n) => `${n * 1.3}px ${n * 1.3}px 0 ${n % 2 ? "#8d887c" : "#fffdf6"}`).join(",");
  return el("span", { class: "rm-stack", "data-place": place, style: `box-shadow:${shadow || "none"}` }, face);
}

const told = (turn) => turn?.lines.join(". ").replace("and.... ...", "and ").replaceAll(". ...", ", ");
const gap = () => el("span", { class: "rm-card rm-gap" });
const captioned = (card, ...lines) => [lines[0], card?.text, ...lines.slice(1)].filter(Boolean).join("\n");

// A card that can be selected when it has a key, and is only a picture when it has none.
function slot(face, caption, label, key, extra = "") {
  const kind = key ? { type: "button", "data-key": key } : { role: "img" };
  return el(key ? "button" : "span", { class: `rm-slot ${extra}`, "aria-label": label, ...kind }, face, el("span", {}, caption));
}

function seatView(state, p) {
  const seat = state.seats[p];
  const human = seat.name === "human";
  const hand = seat.hand.map((card, c) =>
    card ? slot(cardFace(card), captioned(card, `[${c}]`), `${spoken(card)}, hand index ${c}`, human && `hand ${c}`) : cardFace(null),
  );
  const size = counted(seat.size, "card");
  const stash = slot(
    stacked(seat.top ? cardFace(seat.top) : gap(), seat.size, `stash ${p}`),
    seat.top ? captioned(seat.top, `[${p}] ${size}`) : `[${p}] no stash`,
    seat.top ? `Player ${p}'s stash of ${size}, ${spoken(seat.top)} on top, index ${p}` : `Player ${p} has no stash`,
    seat.top && `index ${p}`,
    "rm-stash",
  );
  const title = `${seat.won ? "★ " : ""}Player ${p} (${human ? "you" : seat.name}) · ${counted(seat.points, "point").replace(" ", "\u00a0")}`;
  const handLabel = `Player ${p}'s hand, ${counted(hand.length, "card")}`;
  return el(
    "div",
    { class: `rm-seat ${state.turn === p ? "rm-active" : ""} ${seat.won ? "rm-won" : ""}`, "data-seat": p },
    el("div", { class: "rm-name" }, title),
    el("div", { class: "rm-row" }, el("div", { class: "rm-hand", role: "group", "aria-label": handLabel, "data-place": `hand ${p}` }, hand), stash),
    state.last?.victims.includes(p) && el("span", { class: "rm-stolen" }, "Stolen!"),
  );
}

function middleView(state) {
  const first = state.seats.length;
  const pile = stacked(state.pile ? cardFace(null) : gap(), state.pile, "pile");
  return [
    slot(pile, `pile: ${state.pile}`, `Draw pile, ${counted(state.pile, "card")}`, null, "rm-pile"),
    ...state.table.map((card, t) =>
      slot(cardFace(card), captioned(card, `[${first + t}]`), `${spoken(card)}, table index ${first + t}`, `index ${first + t}`),
    ),
  ];
}

function choiceView(state, { card, indexes }) {
  if (!state.humansTurn) return [];
  if (card === null) return ["Choose a card from your hand."];
  const values = indexes.map((m) => (state.seats[m]?.top ?? state.table[m - state.seats.length]).value);
  const sum = values.length > 1 ? `${values.join(" + ")} = ${values.reduce((a, b) => a + b)}` : values[0];
  const written = state.sums ? `(${card}, [${indexes.join(", ")}])` : `c = ${card}, m = ${indexes[0] ?? "None"}`;
  const words = values.length ? `Selected ${sum}, for your ${state.seats[0].hand[card].value}.` : "Choose what to take, or discard.";
  return [words, " Move: ", el("code", {}, written)];
}

function render({ model, el: host }) {
  let state = stateOf(model);
  let chosen = { card: null, indexes: [] };
  let nextStep, silence, restarted;
  let unanswered = null; // the last message, until the kernel answers it

  const root = widgetRoot(model, "table", "Ruba Mazzetto card table");
  const [others, middle, mine] = ["rm-others", "", ""].map((extra) => el("div", { class: `rm-row ${extra}` }));
  const [news, status] = [el("div"), el("strong")];
  const say = el("div", { class: "rm-say", role: "status" }, news, status);
  const notice = el("div", { class: "rm-notice", role: "alert", hidden: "" });
  const felt = el("div", { class: "rm-felt", onclick: (event) => select(event.target.closest("[data-key]")) }, others, middle, say, mine);
  const summary = el("div", { class: "rm-choice", "aria-live": "polite" });
  const pace = paceChoice(state.form.pace, schedule);
  const setup = setupForm(state);
  const play = button("Discard", () => send({ do: "play", ...chosen }), { class: "rm-button rm-primary" });
  const step = button("Next move", () => send({ do: "step", turns: state.turns }));
  const hint = button("Hint", () => send({ do: "hint" }));
  const undo = once(button("Undo", takeBack));
  const again = once(button("New game", () => send({ do: "new", ...setup.read() })));
  const retry = button("Retry", () => send({ do: "retry" }), { class: "rm-button rm-primary" });
  const reply = el("input", { type: "text", maxlength: 200, autocomplete: "off" });
  const asking = el("div", { class: "rm-bar rm-form" }, labelled("Your reply to pickMove, then Enter", reply));
  const debug = el("div");
  const log = el("div", { class: "rm-log", role: "group", "aria-label": "Moves so far", tabindex: 0 });
  const python = code("", "The position as Python");
  const seed = el("span");
  root.append(
    felt,
    notice,
    summary,
    el("div", { class: "rm-bar" }, play, step, hint, undo, again, labelled("Pace ", pace)),
    debug,
    asking,
    log,
    el("div", {}, setup.node, el("details", {}, el("summary", {}, "This position as Python (shows every hand)"), python)),
    el("small", {}, seed, el("span", { class: "rm-keys" }, KEYS)),
  );

  function warn(text) {
    notice.hidden = !text;
    notice.textContent = text;
  }

  function send(message) {
    const text = JSON.stringify(message);
    // A busy kernel would hear every impatient click later, and act on each.
    if (restarted || (text === unanswered && ["undo", "undo game", "new"].includes(message.do))) return;
    unanswered = text;
    clearTimeout(silence);
    silence = setTimeout(() => warn(SILENT), PATIENCE);
    model.send(text);
  }

  const isWatched = () => state.seats[0].name !== "human";
  // In a game that plays by itself, New game is the last thing that the viewer did.
  const undoesNewGame = () => state.hasEarlierGame && (!state.canUndo || (isWatched() && pace.value >= 0));

  function takeBack() {
    const message = { do: undoesNewGame() ? "undo game" : "undo" };
    if (isWatched() && !undoesNewGame()) pace.value = -1; // or the move would be made again at once
    clearTimeout(nextStep);
    send(message);
  }

  function schedule() {
    clearTimeout(nextStep);
    step.hidden = pace.value >= 0;
    enable(step, state.waiting);
    enable(undo, state.canUndo || state.hasEarlierGame);
    undo.title = undoesNewGame() ? "Go back to the game before this one" : "Take back a move";
    if (state.waiting && pace.value >= 0) nextStep = setTimeout(() => send({ do: "step", turns: state.turns }), pace.value * 1000);
  }

  function select(node) {
    if (!node || !state.humansTurn || restarted) return;
    const [kind, number] = node.dataset.key.split(" ");
    const n = +number;
    if (kind === "hand") chosen.card = chosen.card === n ? null : n;
    else if (chosen.indexes.includes(n)) chosen.indexes = chosen.indexes.filter((m) => m !== n);
    else chosen.indexes = [...(state.sums ? chosen.indexes : []), n].sort((a, b) => a - b);
    warn("");
    drawSelection();
  }

  function drawSelection() {
    const keys = [`hand ${chosen.card}`, ...chosen.indexes.map((m) => `index ${m}`)];
    for (const node of felt.querySelectorAll("[data-key]")) {
      node.setAttribute("aria-pressed", String(keys.includes(node.dataset.key)));
      enable(node, state.humansTurn);
    }
    const hinted = state.hint && state.hint.card === chosen.card && `${state.hint.indexes}` === `${chosen.indexes}`;
    news.textContent = hinted ? "The expert would play the selected cards." : (told(state.log.at(-1)) ?? "");
    summary.replaceChildren(...choiceView(state, chosen));
    play.textContent = chosen.indexes.length ? "Capture" : chosen.card === null ? "Play" : "Discard";
    enable(play, state.humansTurn && chosen.card !== null);
  }

  function drawPanels() {
    felt.classList.toggle("rm-crowded", state.seats.length > 3);
    const advice = el("div", { class: "rm-bar" }, retry, "Mend your function, run its cell, and then retry from this same position.");
    const printed = state.printed && code(state.printed, "What your code printed");
    debug.replaceChildren(...[printed, state.trouble && troublePanel(state.trouble, advice)].filter(Boolean));
    debug.hidden = !debug.firstChild;
    asking.hidden = !state.asking;
    const entry = (turn) => el("div", {}, turn.printed && el("pre", { class: "rm-code" }, turn.printed), told(turn));
    log.replaceChildren(...state.log.map(entry));
    log.hidden = !state.log.length;
    log.scrollTop = log.scrollHeight;
    python.textContent = state.python;
    seed.textContent = `${state.sums ? "HW5" : "HW4"} rules, seed ${state.seed}. ${state.renumbered} `;
    enable(hint, state.humansTurn);
  }

  function draw() {
    const old = state;
    state = stateOf(model);
    unanswered = null;
    clearTimeout(silence);
    const focused = root.contains(document.activeElement) && document.activeElement;
    const places = placesOn(felt);
    const moved = state.turns !== old.turns || state.game !== old.game;
    if (moved || state.hint) chosen = structuredClone(state.hint) ?? { card: null, indexes: [] };

    others.replaceChildren(...state.seats.slice(1).map((_, p) => seatView(state, p + 1)));
    middle.replaceChildren(...middleView(state));
    mine.replaceChildren(seatView(state, 0));
    status.textContent = state.status;
    warn(state.notice);
    drawSelection();
    drawPanels();
    Object.assign(root.dataset, { turns: state.turns, mode: state.over ? "over" : state.trouble ? "paused" : state.humansTurn ? "human" : "computer" });

    // The focus must never fall out into the notebook, where the next key would be a shortcut.
    if (focused && (focused === root || !focused.isConnected || !focused.offsetParent)) {
      const same = !moved && felt.querySelector(`[data-key="${focused.dataset.key}"]`);
      (same || (state.asking && reply) || felt.querySelector('[data-key="hand 0"]') || root).focus({ preventScroll: true });
    }
    if (state.game === old.game && state.turns === old.turns + 1) {
      animateTurn(felt, places, state.last, pace.value < 0 ? 500 : Math.min(600, pace.value * 600));
    }
    schedule();
  }

  function onKey(event) {
    if (event.target === reply && event.key === "Enter") {
      send({ do: "reply", text: reply.value });
      reply.value = "";
    }
    if (event.target.matches("input, select, pre, .rm-log") || event.ctrlKey || event.metaKey || event.altKey) return;
    const cards = [...felt.querySelectorAll("[data-key]")];
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const shortcut = { p: play, h: hint, u: undo }[event.key.toLowerCase()];
    if (direction) cards.at((cards.indexOf(event.target) + direction) % cards.length)?.focus();
    else if (shortcut) event.repeat || shortcut.click();
    else if (event.key === "Escape") {
      chosen = { card: null, indexes: [] };
      drawSelection();
    } else return;
    event.preventDefault();
  }

  function onKernelStatus(_, status) {
    if (!["restarting", "autorestarting", "terminating", "dead"].includes(status)) return;
    restarted = true;
    [nextStep, silence].forEach(clearTimeout);
    root.classList.add("rm-stopped");
    root.querySelectorAll("button").forEach((node) => enable(node, false));
    warn(RESTARTED);
  }

  // Only JupyterLab offers the kernel's status. Elsewhere a click that gets no answer shows the same advice.
  const kernelStatus = model.widget_manager?.kernel?.statusChanged;
  kernelStatus?.connect(onKernelStatus);
  root.addEventListener("keydown", onKey);
  model.on("change:_state", draw);
  host.append(root);
  draw();
  return () => {
    [nextStep, silence].forEach(clearTimeout);
    kernelStatus?.disconnect(onKernelStatus);
    model.off("change:_state", draw);
  };
}

export default { render };
