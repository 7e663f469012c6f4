import type { ChildProcess } from "node:child_process";

/** Whether a child leads a process group of its own, which lets us end whatever it starts. */
export const OWN_GROUP: boolean = process.platform !== "win32";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const running = new Set<ChildProcess>();

export function endGroup(child: ChildProcess): void {
  try {
    if (OWN_GROUP && child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
  } catch {
    // Nothing was left to end.
  }
}

/** Ends the child's process group when we end, since it gets none of our signals. We listen only while a child runs. */
export function endWithThisProcess(child: ChildProcess): void {
  if (running.size === 0) listen("on");
  running.add(child);
  child.on("close", () => {
    if (running.delete(child) && running.size === 0) listen("off");
  });
}

function listen(method: "on" | "off"): void {
  process[method]("exit", endAll);
  for (const signal of SIGNALS) process[method](signal, onSignal);
}

function endAll(): void {
  for (const child of running) endGroup(child);
  running.clear();
  listen("off");
}

function onSignal(signal: NodeJS.Signals): void {
  endAll();
  // Our listener took the place of the default action, unless the program has a listener of its own.
  if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
}
