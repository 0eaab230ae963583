"use strict";
// A marker's marks: kept in the browser under each hand-in's key, and written as the file that `ruba mark` imports.

class Marks {
  constructor({ format, homework, marker }, onUnsaved) {
    Object.assign(this, { format, homework, marker, onUnsaved });
    this.unsaved = new Map(); // for a browser that keeps nothing
    this.steps = []; // to undo: each is a hand-in's key, and its mark before
  }

  // By this the import knows one marker, whatever they call themselves.
  get browser() {
    if (!this.recall("browser")) this.keep("browser", crypto.getRandomValues(new Uint32Array(2)).join("-"));
    return this.recall("browser");
  }

  recall(name) {
    try {
      return this.unsaved.get(name) ?? JSON.parse(localStorage.getItem(this.address(name)));
    } catch {
      return null;
    }
  }

  keep(name, value) {
    try {
      localStorage.setItem(this.address(name), JSON.stringify(value));
      this.unsaved.delete(name);
    } catch {
      this.unsaved.set(name, value);
      this.onUnsaved();
    }
  }

  address(name) {
    return JSON.stringify(["ruba marks", this.homework, this.marker, name]);
  }

  // Levels, stock comments and texts are by cell, and comments on lines by the line's place on the screen.
  of(item) {
    return { time: 0, levels: {}, stock: {}, texts: {}, lines: {}, question: "", ...this.recall(item) };
  }

  // An edit that continues the last, such as one more letter typed, is undone with it.
  change(item, edit, continues = false) {
    const [before, mark] = [structuredClone(this.of(item)), structuredClone(this.of(item))];
    edit(mark);
    if (JSON.stringify(mark) === JSON.stringify(before)) return false;
    if (!continues) this.steps.push([item, before]);
    this.store(item, mark);
    return true;
  }

  store(item, mark) {
    this.keep(item, { ...mark, time: Math.max(Date.now(), this.of(item).time + 1) });
  }

  // Returns the key of the hand-in whose last change it took back.
  undo() {
    const [item, before] = this.steps.pop() ?? [];
    if (item) this.store(item, before);
    return item;
  }

  // Later marks go before earlier ones in the import, and so must a later name.
  rename(name) {
    this.keep("name", name);
    this.keep("renamed", Date.now());
  }

  entry(template, cells) {
    const mark = this.of(template.dataset.item);
    const lines = template.content.querySelectorAll(".line");
    const said = (cell) => [mark.levels[cell]?.text, ...(mark.stock[cell] ?? []), mark.texts[cell]].filter(Boolean);
    const scored = cells.filter((cell) => mark.levels[cell]);
    const noted = Object.entries(mark.lines).filter(([n, text]) => lines[n] && text.trim());
    return {
      item: template.dataset.item,
      time: mark.time && Math.max(mark.time, this.recall("renamed") ?? 0),
      sample: "sample" in template.dataset,
      scores: Object.fromEntries(scored.map((cell) => [cell, mark.levels[cell].points])),
      out_of: Object.fromEntries(scored.map((cell) => [cell, mark.levels[cell].most])),
      comments: Object.fromEntries(cells.map((cell) => [cell, said(cell)])),
      lines: noted.map(([n, text]) => ({ place: placeOf(lines[n]), code: lines[n].textContent.trim(), text })),
      question: mark.question,
    };
  }

  download(templates, cells, name) {
    const marks = templates.map((template) => this.entry(template, cells)).filter((entry) => entry.time);
    const file = { ruba_marks: Number(this.format), homework: this.homework, marker: name, browser: this.browser, marks };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([JSON.stringify(file, null, 1)], { type: "application/json" }));
    link.download = `marks-${this.homework}-${name}.json`.replace(/[^\p{L}\p{N}.-]+/gu, "_");
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    this.keep("downloaded", Math.max(0, ...marks.map((entry) => entry.time)));
  }
}

function placeOf(line) {
  return line.dataset.in ? `${line.dataset.in}, line ${line.dataset.n}` : `Line ${line.dataset.n}`;
}

