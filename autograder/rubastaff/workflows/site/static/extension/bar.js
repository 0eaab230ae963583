// The bar above a notebook: download, upload, a fresh copy, and where the work is.

import { mainPath } from "./copies.js";
import { Refusal, notebookIn } from "./notebooks.js";

const NEWS = "ruba-news"; // in session storage: what to say on the page that opens next
const UNSAVED = "This browser could not save your work. Press Save and download now, and keep that file.";
const OUTDATED = "Your instructor has changed this notebook since you began. Your work is untouched. Fresh copy gives you the new one beside it.";
const BEHIND = "You have newer work on this notebook in another tab. If you type here, this older version becomes a separate copy.";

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

// From the page and not from storage, so that it works even when saving does not.
function downloadAs(name, notebook) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function isMeant(file, homework, { showDialog, Dialog }) {
  const body =
    `${file.name} does not look like ${homework}.ipynb: most of the homework's cells are not in it. ` +
    `If you open it anyway, it becomes your ${homework}.ipynb, and what you have now is kept as another copy.`;
  const buttons = [Dialog.cancelButton(), Dialog.warnButton({ label: "Open it anyway" })];
  return (await showDialog({ title: "Is this the right file?", body, buttons, defaultButton: 0 })).button.accept;
}

export function showBar(copies, saver, { context, sessionContext }, dialogs) {
  const notes = el("div", { role: "alert" });
  // A note takes the place of the last one on its topic. It never takes the focus, which would hand it the next key.
  function say(text, topic = "action", ...offers) {
    const old = notes.querySelector(`[data-topic="${topic}"]`);
    if (text && old?.firstChild.textContent === text) return;
    old?.remove();
    const close = el("button", { className: "ruba-close", ariaLabel: "Close this note", onclick: () => say("", topic) }, "✕");
    if (text) notes.appendChild(el("div", { className: "ruba-note" }, el("span", {}, text), ...offers, close)).dataset.topic = topic;
  }
  const guarded = (action) => () =>
    action().catch((error) => say(error instanceof Refusal ? error.message : `That did not work (${error.message}). ${UNSAVED}`));
  const offer = (label, path) => el("button", { onclick: guarded(() => open(path)) }, label);

  async function open(path, news = "") {
    await saver.save();
    if (saver.hasUnsavedWork()) throw new Refusal(`This page stays open, or its work would be lost. ${UNSAVED}`);
    context.model.dirty = false;
    sessionStorage.setItem(NEWS, news);
    location.assign(copies.addressOf(path));
  }

  // The file is for handing in, so a tab that has only fallen behind gives the newer work.
  async function download() {
    await saver.save();
    const newer = await saver.newerWork().catch(() => null);
    const name = fileName(context.path);
    downloadAs(name, newer ?? context.model.toJSON());
    say(`${name}${newer ? ", with the newer work from your other tab," : ""} is with your downloads. Keep it, or hand it in: this page does not.`);
  }

  async function upload() {
    const [file] = chooser.files;
    chooser.value = "";
    if (!file) return;
    const notebook = await notebookIn(file);
    const { homework, isSure } = await copies.homeworkOf(file, notebook);
    if (!isSure && !(await isMeant(file, homework, dialogs))) return;
    await saver.save();
    if (saver.hasUnsavedWork()) throw new Refusal(`${file.name} was not opened. ${UNSAVED}`);
    const { path, kept } = await copies.carryOn(homework, notebook);
    await open(path, `This is your ${file.name}.` + (kept && ` What was here before is kept as ${fileName(kept)}, in the list of copies.`));
  }

  async function showCopies() {
    const files = await copies.list();
    const label = (file) => `${file.name} (${clock(new Date(file.last_modified), { month: "short", day: "numeric" })})`;
    list.replaceChildren(...files.map((file) => el("option", { value: file.path, selected: file.path === context.path }, label(file))));
    list.hidden = files.length < 2;
  }

  async function sayWhichCopy() {
    const latest = await copies.lastWorkedIn();
    if (latest !== context.path) say(`You last worked in another copy, ${fileName(latest)}.`, "action", offer("Open it", latest));
    else if (latest !== mainPath(copies.homework)) say(`This is ${fileName(latest)}, in which you last typed. Your other work is in the list of copies.`);
  }

  async function greet() {
    const news = sessionStorage.getItem(NEWS); // null unless this page was reached through the bar
    sessionStorage.removeItem(NEWS);
    say(news);
    await copies.keepFolder();
    await showCopies();
    if (news === null) await sayWhichCopy();
    if (await copies.isOutdated(context.model.getMetadata("ruba_site")).catch(() => false)) say(OUTDATED, "edition");
  }

  const fresh = async () => open(await copies.addFresh(), "This is a fresh copy. Your own is kept, in the list of copies.");
  // No filter by type, since an iPad would then grey out every .ipynb.
  const chooser = el("input", { type: "file", hidden: true, onchange: guarded(upload) });
  const choose = () => open(list.value).finally(() => (list.value = context.path));
  const list = el("select", { ariaLabel: "Your copies of this homework", hidden: true, onchange: guarded(choose) });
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

  sessionContext.statusChanged.connect((_, status) => {
    if (status === "idle" || status.endsWith("starting")) python.hidden = status === "idle";
  });
  context.pathChanged.connect(() => {
    history.replaceState(null, "", copies.addressOf(context.path));
    // The app changes its heading only when the heading itself was used to rename.
    document.querySelector("#jp-title h1")?.replaceChildren(fileName(context.path).replace(/\.ipynb$/, ""));
  });
  copies.onChange(showCopies);
  greet();

  function showState(label, note = "", ...offers) {
    saved.textContent = label;
    say(note, "saving", ...offers);
  }
  const tellings = {
    saved: () => showState(`Saved at ${clock(new Date())}, in this browser only.`),
    failed: () => showState("Not saved.", UNSAVED),
    behind: () => showState("This tab is out of date.", BEHIND, offer("Show the newer work", context.path)),
    parted(theirs) {
      const both = `This notebook was also changed in another tab, so both versions are kept. That tab's is ${fileName(theirs)}.`;
      say(`${both} This tab's is now ${fileName(context.path)}. Copy what you need into one of them, and hand that one in.`, "tabs");
    },
    partedThere: (theirs) => say(`You also typed in an older tab. That version is kept as ${fileName(theirs)}, and this one is untouched.`, "tabs"),
    displaced: (kept) => say(`The work that this replaced is kept as ${fileName(kept)}, in the list of copies.`),
  };
  return { say, showSaving: (state, path) => tellings[state](path) };
}
