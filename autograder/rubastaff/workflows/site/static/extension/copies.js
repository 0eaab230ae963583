// A student's copies of one homework in the browser's storage, which all tabs share. No work in them is ever replaced.

import { AGAIN, Refusal, checksImportedBy, grewFrom, workIn } from "./notebooks.js";

export const mainPath = (homework) => `${homework}/${homework}.ipynb`;
const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1).slice(0, -1);

export class Copies {
  #queue = Promise.resolve();

  // `modules` gives each homework's module of checks, and `path` is the file that the page was opened on.
  constructor(contents, base, modules, path) {
    Object.assign(this, { contents, base, modules });
    this.homework = path.includes("/") ? path.split("/")[0] : "";
    this.otherTabs = new BroadcastChannel(`ruba ${base}`);
    this.#onChangeHere((changed) => this.otherTabs.postMessage({ changed }));
  }

  addressOf = (path) => `${this.base}notebooks/index.html?path=${encodeURIComponent(path)}`;
  write = (path, content) => this.contents.save(path, { type: "notebook", format: "json", content });
  read = async (path) => (await this.contents.get(path, { content: true })).content;

  // Nothing else is written between what `action` reads and what it writes. Only https pages have locks across tabs.
  exclusively(action) {
    const done = this.#queue.then(() => (navigator.locks ? navigator.locks.request(`ruba ${this.base}`, action) : action()));
    this.#queue = done.catch(() => null);
    return done;
  }

  #onChangeHere(listener) {
    this.contents.fileChanged.connect((_, { newValue }) => newValue?.type === "notebook" && listener(newValue.path));
  }

  // To a notebook, in this tab or in another.
  onChange(listener) {
    this.#onChangeHere(listener);
    this.otherTabs.addEventListener("message", () => listener());
  }

  async list(folder = this.homework) {
    const files = await this.read(folder);
    return files.filter((file) => file.type === "notebook").sort((a, b) => a.name.length - b.name.length || a.name.localeCompare(b.name));
  }

  // Its name and times, or nothing if there is no such file.
  find = async (path) => (await this.read(folderOf(path))).find((file) => file.path === path);

  // The browser's own record of the folder, so that the work still opens if the homework leaves the site.
  async keepFolder() {
    if (this.homework) await this.contents.save(this.homework, { type: "directory", format: "json" });
  }

  // A file's own time will not do, since merely opening a copy saves it.
  #lastKey = (folder) => `ruba-last ${new URL(this.base).pathname}${folder}`;
  noteWorkIn = (path) => localStorage.setItem(this.#lastKey(folderOf(path)), path);

  async lastWorkedIn() {
    const [files, noted] = [await this.list(), localStorage.getItem(this.#lastKey(this.homework))];
    if (files.some((file) => file.path === noted)) return noted;
    // A notebook that is only on the site has no content in the list, and its time is that of the site.
    const timeOf = (file) => (file.content ? Date.parse(file.last_modified) : 0);
    const main = files.find((file) => file.path === mainPath(this.homework)) ?? files[0];
    const { path } = files.reduce((newest, file) => (timeOf(file) > timeOf(newest) ? file : newest), main);
    this.noteWorkIn(path);
    return path;
  }

  // Beside `path`, under a name that no file has: lab1-fresh.ipynb, and then lab1-fresh-2.ipynb.
  async addBeside(path, word, content) {
    const taken = (await this.list(folderOf(path))).map((file) => file.path);
    const pathFor = (n) => `${path.replace(/\.ipynb$/, "")}-${word}${n > 1 ? `-${n}` : ""}.ipynb`;
    let n = 1;
    while (taken.includes(pathFor(n))) n += 1;
    return this.write(pathFor(n), content);
  }

  // Before something takes the file's place. Gives the path of its copy, or "" if it held no work but that of `spare`.
  async keepEarlier(path, ...spare) {
    if ((await this.find(path))?.type !== "notebook") return "";
    const before = await this.read(path);
    return spare.map(workIn).includes(workIn(before)) ? "" : (await this.addBeside(path, "earlier", before)).path;
  }

  // What the site has now, which a saved copy of the same name hides.
  async original(homework = this.homework) {
    const response = await fetch(`${this.base}files/${mainPath(encodeURIComponent(homework))}`, { cache: "no-cache" }).catch(() => null);
    if (!response?.ok) throw new Refusal("The site did not give that notebook. Check your connection. Nothing here was changed.");
    return response.json();
  }

  async isOutdated(edition) {
    return Boolean(edition) && edition !== (await this.original()).metadata.ruba_site;
  }

  async addFresh() {
    const content = await this.original();
    return (await this.exclusively(() => this.addBeside(mainPath(this.homework), "fresh", content))).path;
  }

  async homeworkOf(file, notebook) {
    const imported = checksImportedBy(notebook);
    const names = [this.homework, ...Object.keys(this.modules)];
    const homework = imported.length ? names.find((name) => imported.includes(this.modules[name])) : this.homework;
    if (!homework) throw new Refusal(`${file.name} is not one of this site's homeworks. ${AGAIN}`);
    return { homework, isSure: grewFrom(await this.original(homework), notebook) };
  }

  // The upload becomes what the homework's link opens. Work that was there is kept beside it.
  async carryOn(homework, notebook) {
    const [path, original] = [mainPath(homework), await this.original(homework)];
    return this.exclusively(async () => {
      const kept = await this.keepEarlier(path, notebook, original);
      await this.write(path, { ...notebook, metadata: { ...notebook.metadata, kernelspec: original.metadata.kernelspec } });
      this.noteWorkIn(path);
      return { path, kept };
    });
  }
}
