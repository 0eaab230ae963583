// Shared by every widget. Text only ever enters the page as text nodes, never as markup.

function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) node.setAttribute(name, value);
  }
  // JupyterLab looks for this on the focused element itself. Without it, "x" cuts the cell.
  if (node.matches("button, input, select, summary, [tabindex]")) node.dataset.lmSuppressShortcuts = "true";
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const stateOf = (model) => JSON.parse(model.get("_state"));

// The output before a widget is its still picture, which is for when no view is alive.
function hidingTheStill(model) {
  const still = `.${model.get("_still_class")}`;
  return el("style", {}, `${still} { display: none } .jp-OutputArea-child:has(${still}) { display: none }`);
}

function widgetRoot(model, kind, label) {
  const attributes = { class: `rm rm-${kind} tex2jax_ignore mathjax_ignore`, role: "group", "aria-label": label };
  const root = el("div", { ...attributes, tabindex: -1 }, hidingTheStill(model));
  root.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "s") return;
    // Saving is the one shortcut that must get through, so the notebook hears it from just outside.
    event.preventDefault();
    root.parentElement.dispatchEvent(new KeyboardEvent("keydown", event));
  });
  return root;
}

// A disabled button drops the focus into the notebook, so buttons are only marked as disabled.
function button(label, action, attributes = {}) {
  const onclick = () => node.getAttribute("aria-disabled") !== "true" && action();
  const node = el("button", { type: "button", class: "rm-button", onclick, ...attributes }, label);
  return node;
}

// For what must not happen twice by accident: the second click of a double click is dropped.
function once(node) {
  const drop = (event) => event.detail > 0 && event.detail % 2 === 0 && event.stopImmediatePropagation();
  node.addEventListener("click", drop, { capture: true });
  return node;
}

const enable = (node, on) => node.setAttribute("aria-disabled", String(!on));
const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const code = (text, label) => el("pre", { class: "rm-code", tabindex: 0, role: "group", "aria-label": label }, text);

function troublePanel(trouble, ...more) {
  return el(
    "div",
    { class: "rm-trouble", role: "alert" },
    el("strong", {}, trouble.summary),
    trouble.place && el("div", {}, `At ${trouble.place}:`, code(trouble.source, "Your line")),
    trouble.hint && el("div", {}, trouble.hint),
    trouble.paste && el("div", {}, "To repeat it, paste this into a new cell:", code(trouble.paste, "The call")),
    ...more,
  );
}

// First, back, slider, next and last, for widgets that show one step at a time.
function stepper(last, start, show) {
  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Step", oninput: () => go(+slider.value) });
  const back = [button("First", () => go(0)), button("Back", () => go(+slider.value - 1))];
  const on = [button("Next", () => go(+slider.value + 1)), button("Last", () => go(last))];
  function point(step) {
    slider.value = step;
    back.forEach((node) => enable(node, step > 0));
    on.forEach((node) => enable(node, step < last));
  }
  function go(step) {
    point(step);
    show(step);
  }
  go(start);
  return { node: el("div", { class: "rm-bar" }, back, slider, on), go, point };
}
