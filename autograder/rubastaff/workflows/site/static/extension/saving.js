// Saves a notebook in the browser's storage as it changes, and before any cell runs, but never over another tab's work.

import { workIn } from "./notebooks.js";

const PAUSE = 1000;

// The File menu's ways to put one notebook in the place of another: Rename, Save As, and Revert to Checkpoint.
function keepWhatIsReplaced(context, copies, report) {
  async function keep(path) {
    const kept = await copies.exclusively(() => copies.keepEarlier(path));
    if (kept) report("displaced", kept);
  }
  const { contents } = copies;
  const [rename, restore] = [contents.rename.bind(contents), contents.restoreCheckpoint.bind(contents)];
  contents.rename = (from, to) => keep(to).then(() => rename(from, to));
  contents.restoreCheckpoint = (path, id) => keep(path).then(() => restore(path, id));
  context._maybeOverWrite = keep;
}

export function keepSaved(context, copies, report) {
  const workHere = () => workIn({ cells: context.model.sharedModel.cells.map((cell) => ({ source: cell.getSource() })) });
  let savedWork = workHere(); // as this tab last read or wrote it
  let timer;
  const hasUnsavedWork = () => workHere() !== savedWork;

  // The stored notebook, if it holds work that this tab has never had.
  async function changedElsewhere() {
    const file = await copies.find(context.path);
    if (!file?.content || file.last_modified === context.contentsModel.last_modified) return null;
    const stored = file.format === "json" ? file.content : await copies.read(context.path);
    return [savedWork, workHere()].includes(workIn(stored)) ? null : stored;
  }

  // The other tab keeps the file, and this one carries on in a copy, so neither is interrupted.
  async function part(notebook) {
    const theirs = context.path;
    const file = await copies.addBeside(theirs, "other-tab", notebook);
    context._updatePath(file.path);
    report("parted", theirs);
    copies.otherTabs.postMessage({ from: theirs, parted: file.path });
    return file;
  }

  async function store(notebook) {
    const work = workIn(notebook);
    const [isBehind, isNew] = [await changedElsewhere(), work !== savedWork];
    if (isBehind && !isNew) {
      report("behind");
      return context.contentsModel;
    }
    const file = await (isBehind ? part(notebook) : copies.write(context.path, notebook));
    savedWork = work;
    if (isNew) copies.noteWorkIn(file.path);
    report("saved");
    return file;
  }
  // Every save ends here, whether by Ctrl+S, a menu or a timer. Jupyter's own would ask, in a dialog that a key answers.
  context._maybeSave = ({ content }) => copies.exclusively(() => store(content));

  const revert = context.revert.bind(context);
  context.revert = async () => {
    await revert();
    savedWork = workHere();
  };
  keepWhatIsReplaced(context, copies, report);

  async function save() {
    if (context.model.dirty || hasUnsavedWork()) await context.save().catch(() => report("failed"));
  }
  const newerWork = () => copies.exclusively(async () => (hasUnsavedWork() ? null : changedElsewhere()));
  async function look() {
    if (await newerWork()) report("behind");
  }

  context.model.contentChanged.connect(() => {
    timer ??= setTimeout(() => ((timer = null), save()), PAUSE);
  });
  copies.otherTabs.addEventListener("message", ({ data }) => {
    if (data.changed === context.path) look();
    if (data.from === context.path) report("partedThere", data.parted);
  });
  // A tab that the browser had put to sleep has heard nothing from the others.
  document.addEventListener("visibilitychange", () => save().then(look));
  // The app asks before it closes with unsaved work, and this saves it meanwhile.
  window.addEventListener("beforeunload", save);
  navigator.storage?.persist?.();
  return {
    save,
    hasUnsavedWork,
    newerWork,
    async saveCode() {
      if (hasUnsavedWork()) await save();
      return context.path;
    },
  };
}
