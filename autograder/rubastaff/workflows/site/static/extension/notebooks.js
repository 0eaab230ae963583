// Notebooks as data: reading one from a student's file, and telling what it holds.

const MOST_MB = 50;
export const AGAIN = "Choose the .ipynb file that Save and download gave you. Nothing here was changed.";

// Its message is for the student.
export class Refusal extends Error {}

const sourceOf = (cell) => [cell?.source ?? ""].flat().join("");
const isObject = (value) => value?.constructor === Object;

// What the student has typed. Outputs are no part of it, since a run brings them back.
export const workIn = (notebook) => JSON.stringify(notebook.cells.map(sourceOf));
export const checksImportedBy = (notebook) => notebook.cells.flatMap((cell) => sourceOf(cell).match(/\brubacheck\.\w+/g) ?? []);

// Has it at least half of the original's cells? Some editors drop the ids, and a student changes the text.
export function grewFrom(original, notebook) {
  const [ids, sources] = [new Set(notebook.cells.map((cell) => cell.id)), new Set(notebook.cells.map(sourceOf))];
  const shared = original.cells.filter((cell) => (cell.id && ids.has(cell.id)) || sources.has(sourceOf(cell)));
  return 2 * shared.length >= original.cells.length;
}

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

export async function notebookIn(file) {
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
