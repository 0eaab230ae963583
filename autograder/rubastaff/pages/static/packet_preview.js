
// A comment as the student will see it. The pattern, and what each of its groups means, is from comments.py.

const TAGS = ["pre", "pre", "code", "strong", "em", "u"];

function asShown(text, pattern) {
  const nodes = [];
  let done = 0;
  for (const found of text.matchAll(new RegExp(pattern, "g"))) {
    const n = found.slice(1).findIndex((group) => group !== undefined);
    const inside = n === 1 ? found[2].replace(/^ {4}/gm, "").trimEnd() : found[n + 1];
    nodes.push(text.slice(done, found.index), Object.assign(document.createElement(TAGS[n]), { textContent: inside }));
    done = found.index + found[0].length;
  }
  return [...nodes, text.slice(done)];
}
