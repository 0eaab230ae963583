// The bar above a notebook: download, upload, a fresh copy, and where the work is.

import { Refusal } from "./copies.js";

const NEWS = "ruba-news"; // in session storage: what to say on the page that opens next
const UNSAVED = "This browser could not save your work. Press Save and download now, and keep that file.";
const OUTDATED = "Your instructor has changed this notebook since you began. Your work is untouched. Fresh copy gives you the new one beside it.";

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const fileName = (path) => path.split("/").at(-1);
const clock = (moment, more = {}) => moment.toLocaleString([], { hour: "numeric", minute: "2-digit", ...more });

function mount(bar) {
  document.head.append(el("link", { rel: "stylesheet", href: new URL("bar.css", import.meta.url) }));
  document.body.prepend(bar);
  new ResizeObserver(() => {
    document.getElementById("main").style.top = `${bar.offsetHeight}px`;
    window.dispatchEvent(new Event("resize"));
  }).observe(bar);
}

export function showBar(copies, saver, session) {
  const notes = el("div", { role: "alert" });
  // A note takes the place of the last one on its topic.
  function say(text, topic = "action") {
    notes.querySelector(`[data-topic="${topic}"]`)?.remove();
    const close = el("button", { ariaLabel: "Close this note", onclick: () => say("", topic) }, "✕");
    if (text) notes.appendChild(el("div", { className: "ruba-note" }, el("span", {}, text), close)).dataset.topic = topic;
  }
  const guarded = (action) => () =>
    action().catch((error) => say(error instanceof Refusal ? error.message : `That did not work (${error.message}). ${UNSAVED}`));

  async function open(path, news = "") {
    await saver.stop();
    copies.context.model.dirty = false;
    sessionStorage.setItem(NEWS, news);
    location.assign(copies.addressOf(path));
  }

  async function download() {
    const name = copies.download();
    say(`${name} is with your downloads. Keep it, or hand it in: this page does not.`);
    await saver.save();
  }

  async function upload() {
    const [file] = chooser.files;
    chooser.value = "";
    if (!file) return;
    const { path, kept } = await copies.carryOn(file, saver.stop);
    await open(path, `This is your ${file.name}.` + (kept && ` What was here before is kept as ${fileName(kept)}, in the list of copies.`));
  }

  const fresh = async () => open(await copies.addFresh(), "This is a fresh copy. Your own is kept, in the list of copies.");
  // No filter by type, since an iPad would then grey out every .ipynb.
  const chooser = el("input", { type: "file", hidden: true, onchange: guarded(upload) });
  const list = el("select", { ariaLabel: "Your copies of this homework", hidden: true, onchange: () => open(list.value) });
  const [saved, python] = [el("span", {}, "Your work is saved in this browser only."), el("strong", {}, "Starting Python…")];
  const others = [
    el("button", { onclick: () => chooser.click() }, "Open a downloaded file"),
    el("button", { hidden: !copies.homework, onclick: guarded(fresh) }, "Fresh copy"),
    list,
    el("a", { href: `${copies.base}../index.html` }, "All homeworks"),
  ];
  // A phone has room for one line, so there the others are behind this.
  const more = el("button", { className: "ruba-more", ariaExpanded: "false" }, "More");
  more.onclick = () => (more.ariaExpanded = String(more.ariaExpanded === "false"));
  const row = el(
    "div",
    { className: "ruba-row" },
    el("button", { className: "ruba-primary", onclick: guarded(download) }, "Save and download"),
    more,
    el("div", { className: "ruba-others" }, ...others, chooser),
    el("span", { className: "ruba-state" }, python, saved),
  );
  mount(el("div", { id: "ruba-bar", role: "region", ariaLabel: "Your work" }, row, notes));

  session.statusChanged.connect((_, status) => {
    if (status === "idle" || status.endsWith("starting")) python.hidden = status === "idle";
  });
  say(sessionStorage.getItem(NEWS));
  sessionStorage.removeItem(NEWS);
  copies.keepFolder().then(async () => {
    const files = await copies.list();
    const label = (file) => `${file.name} (${clock(new Date(file.last_modified), { month: "short", day: "numeric" })})`;
    list.append(...files.map((file) => el("option", { value: file.path, selected: file.path === copies.context.path }, label(file))));
    list.hidden = files.length < 2;
    if (await copies.isOutdated().catch(() => false)) say(OUTDATED, "edition");
  });
  return {
    say,
    showSaved(state) {
      saved.textContent = state === "saved" ? `Saved at ${clock(new Date())}, in this browser only.` : "Not saved.";
      say(state === "saved" ? "" : UNSAVED, "saving");
    },
  };
}
