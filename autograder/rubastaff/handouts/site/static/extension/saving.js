// Saves a notebook in the browser's storage as it changes, and before any cell runs.

const PAUSE = 1000;

export function keepSaved(context, report) {
  const codeOf = () => JSON.stringify(context.model.sharedModel.cells.map((cell) => cell.getSource()));
  let savedCode = codeOf();
  let timer, stopped;
  let queue = Promise.resolve();

  async function saveNow() {
    if (stopped || !context.model.dirty) return;
    const code = codeOf();
    try {
      await context.save();
      savedCode = code;
      report("saved");
    } catch {
      report("failed");
    }
  }
  // One at a time, or the second would take the first for another tab's.
  const save = () => (queue = queue.then(saveNow));

  context.model.contentChanged.connect(() => {
    timer ??= setTimeout(() => ((timer = null), save()), PAUSE);
  });
  document.addEventListener("visibilitychange", save);
  navigator.storage?.persist?.();
  return {
    save,
    saveCode: () => (codeOf() === savedCode ? queue : save()),
    async stop() {
      await save();
      stopped = true;
    },
  };
}
