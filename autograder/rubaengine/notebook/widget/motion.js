// Shows one recorded call a step at a time: the code, the variables, the stack of calls and what was printed.

const MOST_CALLS = 7;
const KEYS = "Keys: ← and → step, Home and End jump.";

function codeView(source, line) {
  const row = (text, n) => {
    const number = source.first + n;
    const [, indent, rest] = text.match(/^(\s*)(.*)$/s);
    const label = el("span", { class: "rm-number" }, number === line ? `▶ ${number}` : number);
    return el("div", { "aria-current": number === line ? "step" : null }, label, el("span", {}, indent), el("span", { class: "rm-text" }, rest));
  };
  return source.lines.map(row);
}

const tileView = ([face, color]) => el("span", { class: "rm-tile", style: `color:${color}`, "aria-hidden": "true" }, face);

function valueView(state, value, before) {
  if (!value.rows.length) return el("code", {}, value.text);
  const row = ([key, tiles]) => {
    const old = before && (before.rows.find(([other]) => other === key)?.[1] ?? []);
    const isNew = (tile, n) => old && (old.length === tiles.length ? old[n] !== tile : !old.includes(tile));
    const figure = (tile, n) => el("span", { class: isNew(tile, n) ? "rm-new" : "" }, tileView(state.tiles[tile]), value.isList && `${n}`);
    const names = tiles.map((tile) => state.tiles[tile][2]).join(", ") || "empty";
    return el("div", { class: "rm-held" }, key && el("code", {}, key), el("div", { role: "img", "aria-label": names }, tiles.length ? tiles.map(figure) : "empty"));
  };
  return el("div", {}, value.rows.map(row));
}

function variablesView(state, step, earlier) {
  return step.values.map(([name, place]) => {
    const old = earlier?.values.find(([other]) => other === name)?.[1];
    const changed = earlier && old !== place;
    const sharing = step.shared.flatMap((names) => {
      const own = names.find((each) => each === name || each.startsWith(`${name}[`));
      const kind = own === name && state.values[place].text.startsWith("{") ? "dictionary" : "list";
      return own ? [`${own === name ? "" : `${own} is `}the same ${kind} as ${names.filter((each) => each !== own).join(" and ")}`] : [];
    });
    return el(
      "div",
      { class: `rm-variable ${changed ? "rm-changed" : ""}`, "data-name": name },
      el("div", {}, el("code", {}, el("strong", {}, name)), changed && el("small", {}, old === undefined ? "new" : "changed")),
      el("div", {}, valueView(state, state.values[place], changed && state.values[old]), sharing.map((text) => el("small", { class: "rm-shared" }, `⇄ ${text}`))),
    );
  });
}

function stackView(state, step) {
  const calls = [];
  for (let n = step.frame, line = step.line; n !== null; { caller: n, calledAt: line } = state.frames[n]) {
    calls.unshift(`${state.frames[n].call}, at line ${line}`);
  }
  const extra = calls.length - MOST_CALLS;
  if (extra > 1) calls.splice(2, extra, `… ${extra} more calls`);
  return calls.map((text, depth) => `${" ".repeat(depth)}${depth ? "└ " : ""}${text}`).join("\n");
}

function render({ model, el: host }) {
  const root = widgetRoot(model, "motion", "Your code in slow motion");
  const say = el("strong", { role: "status" });
  const source = el("div", { class: "rm-source", role: "group", "aria-label": "Your code", tabindex: 0 });
  const variables = el("div", { class: "rm-variables", role: "group", "aria-label": "Variables", tabindex: 0 });
  const [stack, printed] = [code("", "Calls that are open"), code("", "Printed so far")];
  const [stackPart, printedPart] = [el("div", {}, "Calls that are open, the newest last", stack), el("div", {}, "Printed so far", printed)];
  const reply = el("input", { type: "text", maxlength: 200, autocomplete: "off" });
  const asking = el("label", { class: "rm-bar" }, "Your reply, then Enter", reply);
  const controls = el("div");
  let state, steps;
  let current = 0;

  function show(n) {
    current = n;
    const step = state.steps[n];
    const earlier = step.isLast ? null : state.steps.slice(0, n).findLast((other) => other.frame === step.frame);
    say.textContent = `Step ${n + 1} of ${state.steps.length}. ${step.says}`;
    source.replaceChildren(...(step.frame === null ? [] : codeView(state.sources[state.frames[step.frame].source], step.line)));
    const top = source.querySelector("[aria-current]")?.offsetTop ?? source.scrollTop + 30;
    if (top < source.scrollTop + 20 || top > source.scrollTop + source.clientHeight - 40) source.scrollTop = top - source.clientHeight / 2;
    variables.replaceChildren(...(step.isLast ? ["What the caller is left with:"] : []), ...variablesView(state, step, earlier));
    const changed = variables.querySelector(".rm-changed");
    if (changed && changed.offsetTop + changed.offsetHeight > variables.scrollTop + variables.clientHeight) variables.scrollTop = changed.offsetTop - 40;
    stack.textContent = step.isLast ? "" : stackView(state, step);
    stackPart.hidden = step.isLast || state.frames.length < 2;
    printed.textContent = [...state.printed].slice(0, step.printed).join("");
    printedPart.hidden = !step.printed;
    printed.scrollTop = printed.scrollHeight;
    asking.hidden = !(step.isLast && state.asking);
  }

  function draw() {
    const hadFocus = root.contains(document.activeElement);
    state = stateOf(model);
    steps = stepper(state.steps.length - 1, Math.min(current, state.steps.length - 1), show);
    controls.replaceChildren(steps.node);
    if (hadFocus) (asking.hidden ? source : reply).focus({ preventScroll: true });
  }

  root.addEventListener("keydown", (event) => {
    if (event.target === reply && event.key === "Enter") {
      model.send(JSON.stringify({ reply: reply.value }));
      reply.value = "";
    }
    const to = { ArrowRight: current + 1, ArrowLeft: current - 1, Home: 0, End: state.steps.length - 1 }[event.key];
    if (to === undefined || event.target.matches("input")) return;
    event.preventDefault();
    steps.go(Math.max(0, Math.min(to, state.steps.length - 1)));
  });
  root.append(controls, say, asking, el("div", { class: "rm-panes" }, source, variables), stackPart, printedPart, el("small", { class: "rm-keys" }, KEYS));
  host.append(root);
  model.on("change:_state", draw);
  draw();
  return () => model.off("change:_state", draw);
}

export default { render };
