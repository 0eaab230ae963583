// Each print, picture and change of a widget is a message of its own, and an endless loop of any would freeze the page.
// So they go in batches, and a cell may send only so many.

const PAUSE = 50;
// From one cell, between two replies to input(). The first three start again when the cell clears its output.
const ON_SHOW = { printed: 100_000, outputs: 200, drawn: 3_000_000 };
const LIMITS = { ...ON_SHOW, widgets: 300, changes: 5000 };
const LEFT_OUT = "\n[This cell shows too much, so the rest is left out. If it never ends, press ■.]\n";
const OUTPUTS = ["stream", "display_data", "update_display_data", "clear_output"];

const kindOf = (message) => message?.header.msg_type;
const isSameStream = (a, b) => kindOf(a) === "stream" && kindOf(b) === "stream" && a.content.name === b.content.name;

function costOf(message, last) {
  const { content } = message;
  switch (kindOf(message)) {
    case "stream":
      return { printed: content.text.length, outputs: isSameStream(message, last) ? 0 : 1 };
    case "display_data":
      return { drawn: JSON.stringify(content.data).length, outputs: 1 };
    case "comm_open":
      return { widgets: 1 };
    case "comm_msg":
      return { changes: 1 };
    default:
      return {};
  }
}

// Would `earlier` be gone from the page as soon as `message` arrived?
function replaces(message, earlier) {
  if (kindOf(message) === "clear_output") return true;
  const areUpdates = [message, earlier].every((each) => kindOf(each) === "update_display_data");
  return areUpdates && message.content.transient?.display_id === earlier.content.transient?.display_id;
}

function inBatches(send) {
  let waiting = [];
  let timer;
  function flush() {
    clearTimeout(timer);
    timer = null;
    waiting.splice(0).forEach((message) => send(message));
  }
  return (message) => {
    if (!OUTPUTS.includes(kindOf(message))) {
      flush();
      return send(message);
    }
    waiting = waiting.filter((earlier) => !replaces(message, earlier));
    if (isSameStream(message, waiting.at(-1))) waiting.at(-1).content.text += message.content.text;
    else waiting.push(message);
    timer ??= setTimeout(flush, PAUSE);
  };
}

function withinLimits(send, onFlood) {
  let left = { ...LIMITS };
  let last, told;
  const print = (like, text) => send({ ...like, header: { ...like.header, msg_type: "stream" }, content: { name: "stdout", text }, buffers: [] });
  return (message) => {
    const kind = kindOf(message);
    if (["status", "input_request"].includes(kind)) {
      [left, last, told] = [{ ...LIMITS }, null, false];
      onFlood(false);
    }
    // What is left out must stay so, or the page would show a widget that it never got.
    if (kind === "clear_output" && left.widgets < 0) return;
    if (kind === "clear_output") [left, last, told] = [{ ...left, ...ON_SHOW }, null, false];

    const [cost, room] = [Object.entries(costOf(message, last)), left.printed];
    for (const [limit, amount] of cost) left[limit] -= amount;
    if (cost.every(([limit]) => left[limit] >= 0) && (left.widgets >= 0 || !cost.length)) {
      if (["stream", "display_data"].includes(kind)) last = message;
      return send(message);
    }
    if (told) return;
    print(message, (kind === "stream" ? message.content.text.slice(0, Math.max(0, room)) : "") + LEFT_OUT);
    onFlood((told = true));
  };
}

// `onFlood` hears whether a cell is running past the limits. The note in the cell may be behind "Show more outputs".
export const calmed = (send, onFlood) => withinLimits(inBatches(send), onFlood);
