// A student's copies of one homework: the one that is open, a fresh one, a download and an upload. None is ever replaced.

const MOST_MB = 50;
const AGAIN = "Choose the .ipynb file that Save and download gave you. Nothing here was changed.";

// Its message is for the student.
export class Refusal extends Error {}

const sourceOf = (cell) => [cell?.source ?? ""].flat().join("");
const sameWork = (a, b) => JSON.stringify(a.cells.map(sourceOf)) === JSON.stringify(b.cells.map(sourceOf));
const isObject = (value) => value?.constructor === Object;

function decoded(bytes) {
  const [first, second] = bytes;
  const encoding = first === 0xff || (first && second === 0) ? "utf-16le" : first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

// As much as the app needs in order to open it, whichever editor saved it.
function tidied(cell) {
  const kind = ["markdown", "raw"].includes(cell.cell_type) ? cell.cell_type : "code";
  const own = { ...cell, cell_type: kind, source: sourceOf(cell), metadata: isObject(cell.metadata) ? { ...cell.metadata } : {} };
  delete own.metadata.trusted; // or a classmate's file could run scripts in this page
  const outputs = Array.isArray(cell.outputs) ? cell.outputs.filter((output) => output?.output_type) : [];
  return kind === "code" ? { execution_count: null, ...own, outputs } : own;
}

async function notebookIn(file) {
  if (file.size > MOST_MB * 1e6) throw new Refusal(`${file.name} is larger than the limit of ${MOST_MB} MB. ${AGAIN}`);
  let notebook;
  try {
    notebook = JSON.parse(decoded(new Uint8Array(await file.arrayBuffer())));
  } catch {
    throw new Refusal(`${file.name} is ${file.size ? "not a notebook, or is cut off" : "empty"}. ${AGAIN}`);
  }
  if (!Array.isArray(notebook?.cells) || !notebook.cells.some(isObject)) throw new Refusal(`${file.name} has no cells. ${AGAIN}`);
  const metadata = isObject(notebook.metadata) ? notebook.metadata : {};
  const minor = Number.isInteger(notebook.nbformat_minor) ? notebook.nbformat_minor : 4;
  return { cells: notebook.cells.filter(isObject).map(tidied), metadata, nbformat: 4, nbformat_minor: minor };
}

export class Copies {
  // `modules` gives each homework's module of checks.
  constructor(contents, base, modules, context) {
    Object.assign(this, { contents, base, modules, context });
    this.homework = context.path.includes("/") ? context.path.split("/")[0] : "";
  }

  addressOf = (path) => `${this.base}notebooks/index.html?path=${encodeURIComponent(path)}`;
  write = (path, content) => this.contents.save(path, { type: "notebook", format: "json", content });

  async list(homework = this.homework) {
    const { content } = await this.contents.get(homework, { content: true });
    return content.filter((file) => file.type === "notebook").sort((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name));
  }

  // The browser's own record of the folder, so that the work still opens if the homework leaves the site.
  async keepFolder() {
    if (this.homework) await this.contents.save(this.homework, { type: "directory", format: "json" });
  }

  async freePath(homework, word) {
    const taken = (await this.list(homework)).map((file) => file.path);
    const pathFor = (n) => `${homework}/${homework}-${word}${n > 1 ? `-${n}` : ""}.ipynb`;
    let n = 1;
    while (taken.includes(pathFor(n))) n += 1;
    return pathFor(n);
  }

  // What the site has now, which a saved copy of the same name hides.
  async original(homework = this.homework) {
    const name = encodeURIComponent(homework);
    const response = await fetch(`${this.base}files/${name}/${name}.ipynb`, { cache: "no-cache" }).catch(() => null);
    if (!response?.ok) throw new Refusal("The site did not give that notebook. Check your connection. Nothing here was changed.");
    return response.json();
  }

  async isOutdated() {
    const own = this.context.model.getMetadata("ruba_site");
    return Boolean(own) && own !== (await this.original()).metadata.ruba_site;
  }

  async addFresh() {
    const [content, path] = await Promise.all([this.original(), this.freePath(this.homework, "fresh")]);
    await this.write(path, content);
    return path;
  }

  // From the page and not from storage, so that it works even when saving does not.
  download() {
    const text = JSON.stringify(this.context.model.toJSON(), null, 1);
    const name = this.homework ? `${this.homework}.ipynb` : this.context.path;
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return name;
  }

  homeworkOf(file, notebook) {
    const imported = notebook.cells.flatMap((cell) => sourceOf(cell).match(/\brubacheck\.\w+/g) ?? []);
    if (!imported.length && this.homework) return this.homework;
    const found = [this.homework, ...Object.keys(this.modules)].find((name) => imported.includes(this.modules[name]));
    if (!found) throw new Refusal(`${file.name} is not one of this site's homeworks. ${AGAIN}`);
    return found;
  }

  // The upload becomes what the homework's link opens. Work that was there is kept beside it.
  async carryOn(file, beforeWriting) {
    const notebook = await notebookIn(file);
    const homework = this.homeworkOf(file, notebook);
    const path = `${homework}/${homework}.ipynb`;
    const original = await this.original(homework);
    await beforeWriting();
    const { content: before } = await this.contents.get(path, { content: true });
    const kept = sameWork(before, notebook) || sameWork(before, original) ? "" : await this.freePath(homework, "earlier");
    if (kept) await this.write(kept, before);
    await this.write(path, { ...notebook, metadata: { ...notebook.metadata, kernelspec: original.metadata.kernelspec } });
    return { path, kept };
  }
}
