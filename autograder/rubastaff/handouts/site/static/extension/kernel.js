// Where JupyterLite's kernel differs from JupyterLab's in ways that a beginner would meet.

const MOST_PRINTED = 100_000; // characters from one cell, between two replies to input()
const LEFT_OUT = "\n[This cell prints too much, so the rest is left out. If it never ends, press ■.]\n";

// Each print is a message of its own, and an endless loop of them would freeze the page. So they go in batches.
function batchingPrints(send) {
  let waiting, timer;
  let printed = 0;
  function flush() {
    clearTimeout(timer);
    if (waiting) send(waiting);
    waiting = null;
  }
  return (message) => {
    const { header, content } = message;
    if (header.msg_type !== "stream") {
      flush();
      if (["execute_input", "input_request", "clear_output"].includes(header.msg_type)) printed = 0;
      return send(message);
    }
    const room = MOST_PRINTED - printed;
    printed += content.text.length;
    if (room < 0) return;
    if (content.text.length > room) content.text = content.text.slice(0, room) + LEFT_OUT;
    if (waiting?.content.name === content.name) return void (waiting.content.text += content.text);
    flush();
    waiting = message;
    timer = setTimeout(flush, 50);
  };
}

export async function mended(create, options, beforeRunning) {
  const kernel = await create({
    ...options,
    sendMessage: batchingPrints((message) => {
      // JupyterLite drops all waiting cells after any error that has no such cause. Run All must go on past a check.
      if (message.header.msg_type === "execute_reply" && kernel.parent.content.stop_on_error === false) {
        message.metadata = { ...message.metadata, cause: "interrupt" };
      }
      options.sendMessage(message);
    }),
  });
  const execute = kernel.executeRequest.bind(kernel);
  kernel.executeRequest = async (content) => {
    await beforeRunning();
    return execute(content);
  };
  return kernel;
}

// ■ only drops the cells that are waiting. Nothing short of a restart stops the one that runs.
export function offerRestart(notebooks, { showDialog, Dialog }) {
  const body =
    "In a browser, a running cell can be stopped only by restarting Python. Your code is kept. " +
    "Afterwards, mend the cell, and run the cells above it again: Run ▸ Run All Above Selected Cell.";
  async function offer(session) {
    await new Promise((resolve) => setTimeout(resolve, 700));
    if (session.session?.kernel?.status !== "busy") return;
    const buttons = [Dialog.cancelButton({ label: "Keep waiting" }), Dialog.warnButton({ label: "Restart Python" })];
    if ((await showDialog({ title: "Stop this cell?", body, buttons })).button.accept) await session.restartKernel();
  }
  notebooks.widgetAdded.connect((_, { sessionContext }) =>
    sessionContext.kernelChanged.connect((_, { newValue: connection }) => {
      const interrupt = connection?.interrupt.bind(connection);
      if (connection) connection.interrupt = () => interrupt().then(() => void offer(sessionContext));
    }),
  );
}
