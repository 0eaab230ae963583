"use strict";
// A marker's marks: kept in the browser under each hand-in's key, and written as the file that `ruba mark` imports.

class Marks {
  constructor({ format, homework, marker }, onUnsaved) {
    Object.assign(this, { format, homework, marker, onUnsaved });
    this.unsaved = new Map(); // for a browser that keeps nothing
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

  change(item, edit) {
    const mark = this.of(item);
    edit(mark);
    mark.time = Math.max(Date.now(), mark.time + 1);
    this.keep(item, mark);
  }

  entry(template, cells) {
    const mark = this.of(template.dataset.item);
    const lines = template.content.querySelectorAll(".line");
    const said = (cell) => [mark.levels[cell]?.text, ...(mark.stock[cell] ?? []), mark.texts[cell]].filter(Boolean);
    const scored = cells.filter((cell) => mark.levels[cell]);
    const noted = Object.entries(mark.lines).filter(([n, text]) => lines[n] && text.trim());
    return {
      item: template.dataset.item,
      time: mark.time,
      sample: "sample" in template.dataset,
      scores: Object.fromEntries(scored.map((cell) => [cell, mark.levels[cell].points])),
      comments: Object.fromEntries(cells.map((cell) => [cell, said(cell)])),
      lines: noted.map(([n, text]) => ({ place: placeOf(lines[n]), code: lines[n].textContent.trim(), text })),
      question: mark.question,
    };
  }

  download(templates, cells, name) {
    const marks = templates.map((template) => this.entry(template, cells)).filter((entry) => entry.time);
    const file = { ruba_marks: Number(this.format), homework: this.homework, marker: name, marks };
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

