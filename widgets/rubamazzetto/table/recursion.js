// Draws helper's calls as a tree, in the order in which they were made.

const MOST_ROWS = 60;

function positionView(rows) {
  const figure = ([card, caption]) => el("span", { class: "rm-figure" }, el("span", { role: "img", "aria-label": spoken(card) }, cardFace(card)), caption);
  const group = ([label, cards]) => cards.length > 0 && el("div", {}, label, el("div", { class: "rm-cards" }, cards.map(figure)));
  return el("div", { class: "rm-groups" }, rows.map(group).filter(Boolean));
}

function render({ model, el: host }) {
  const { rows, nodes, marks, findings, trouble } = stateOf(model);
  const root = widgetRoot(model, "recursion", "The calls of helper");
  host.append(root);
  root.append(positionView(rows));
  if (trouble) root.append(troublePanel(trouble));
  const verdict = el("div", {}, findings.map((line) => el("div", {}, el("strong", {}, line))));
  if (!nodes.length) return void root.append(verdict);

  const ancestors = (n) => (nodes[n].parent === null ? [] : [...ancestors(nodes[n].parent), nodes[n].parent]);
  const below = nodes.map(() => ({ calls: 0, found: 0, lastChild: null }));
  nodes.forEach((node, n) => {
    for (const above of ancestors(n)) {
      below[above].calls += 1;
      below[above].found += node.mark === "found";
    }
    if (node.parent !== null) below[node.parent].lastChild = n;
  });
  // A large tree starts folded at the deepest level that still fits.
  let depth = 1;
  while (depth < MOST_ROWS && nodes.filter((node) => node.depth <= depth + 1).length <= MOST_ROWS) depth += 1;
  const folded = new Set([...nodes.keys()].filter((n) => nodes[n].depth >= depth && below[n].calls));

  const tree = el("div", { class: "rm-tree", role: "tree", tabindex: 0, "aria-label": "Calls. Up and down step, left and right fold." });
  const detail = el("div", { "aria-live": "polite" });
  const id = `rm-${Math.random().toString(36).slice(2)}`;
  let current; // the selected call, at which the slider stands
  let reached; // calls after this one have not been made yet

  function row(n) {
    const node = nodes[n];
    const isLast = (m) => below[nodes[m].parent].lastChild === m;
    const lines = [...ancestors(n), n].slice(1).map((m) => (m === n ? (isLast(m) ? "└─" : "├─") : isLast(m) ? "  " : "│ "));
    const hidden = folded.has(n) && `${counted(below[n].calls, "call")} folded, ${below[n].found} found`;
    const onclick = (event) => {
      if (event.target.matches(".rm-fold")) folded.delete(n) || (below[n].calls && folded.add(n));
      current = n;
      steps.point(n);
      draw();
    };
    const state = { "aria-level": node.depth + 1, "aria-selected": n === current, "aria-expanded": below[n].calls ? !folded.has(n) : null };
    return el(
      "div",
      { class: "rm-node", role: "treeitem", id: `${id}-${n}`, onclick, ...state },
      el("span", { class: "rm-lines", "aria-hidden": "true" }, lines.join("")),
      el("span", { class: "rm-fold", "aria-hidden": "true" }, below[n].calls ? (folded.has(n) ? "▸" : "▾") : ""),
      el("span", { class: `rm-edge rm-${node.edge.split(" ")[0]}` }, node.edge),
      el("span", { class: "rm-values" }, node.values),
      node.mark && el("span", { class: `rm-mark rm-${node.mark}` }, marks[node.mark] + node.found),
      hidden && el("span", { class: "rm-mark rm-dead" }, hidden),
    );
  }

  function draw() {
    const visible = [...nodes.keys()].filter((n) => n <= reached && !ancestors(n).some((m) => folded.has(m)));
    tree.replaceChildren(...visible.map(row));
    tree.setAttribute("aria-activedescendant", `${id}-${current}`);
    const { call, result } = nodes[current];
    detail.replaceChildren(`Call ${current + 1} of ${nodes.length}`, code(`${call}\n${result === null ? "never returned" : `returned ${result}`}`, "This call"));
    const top = tree.querySelector('[aria-selected="true"]')?.offsetTop ?? 0;
    if (top < tree.scrollTop || top > tree.scrollTop + tree.clientHeight - 30) tree.scrollTop = top - tree.clientHeight / 2;
  }

  const steps = stepper(nodes.length - 1, nodes.length - 1, (n) => {
    current = reached = n;
    ancestors(n).forEach((m) => folded.delete(m));
    draw();
  });
  tree.addEventListener("keydown", (event) => {
    const step = { ArrowDown: current + 1, ArrowUp: current - 1, Home: 0, End: nodes.length - 1 }[event.key];
    if (step !== undefined) steps.go(Math.max(0, Math.min(step, nodes.length - 1)));
    else if (event.key === "ArrowLeft" && below[current].calls) folded.add(current);
    else if (event.key === "ArrowRight") folded.delete(current);
    else return;
    event.preventDefault();
    draw();
  });
  root.append(verdict, steps.node, tree, detail);
}

export default { render };
