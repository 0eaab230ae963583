// Where JupyterLite's kernel differs from JupyterLab's in ways that a beginner would meet.

import { calmed } from "./outputs.js";

// `beforeRunning` gives the notebook's path, by which checkFile() finds it. `known` is the one that Python starts with.
export async function mended(create, options, known, { beforeRunning, onFlood }) {
  const kernel = await create({
    ...options,
    sendMessage: calmed((message) => {
      // JupyterLite drops all waiting cells after any error that has no such cause. Run All must go on past a check.
      if (message.header.msg_type === "execute_reply" && kernel.parent.content.stop_on_error === false) {
        message.metadata = { ...message.metadata, cause: "interrupt" };
      }
      options.sendMessage(message);
    }, onFlood),
  });
  const execute = kernel.executeRequest.bind(kernel);
  kernel.executeRequest = async (content) => {
    const path = (await beforeRunning()) ?? known;
    if (path !== known) await execute({ code: `__import__("os").environ["JPY_SESSION_NAME"] = ${JSON.stringify(path)}` });
    known = path;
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
