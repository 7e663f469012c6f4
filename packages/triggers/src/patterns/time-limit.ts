import type { Context, Script } from "node:vm";

let sandbox: { script: Script; context: Context } | undefined;

/** Runs `task`, and stops it after about this long. Only a `vm` timeout can interrupt a regex. */
export function withTimeLimit<T>(task: () => T, limitMs: number): { value: T } | undefined {
  if (!sandbox) {
    const vm = process.getBuiltinModule("node:vm");
    sandbox = { script: new vm.Script("task()"), context: vm.createContext({}) };
  }
  const { script, context } = sandbox;
  context.task = task;
  try {
    for (let attempt = 0; attempt < 3; attempt++) {
      const before = process.cpuUsage();
      try {
        return { value: script.runInContext(context, { timeout: Math.ceil(limitMs) }) as T };
      } catch {
        // On a busy machine the time can pass while the task hardly runs. That is no fault of the pattern.
        const { user, system } = process.cpuUsage(before);
        if ((user + system) / 1000 > limitMs / 3) break;
      }
    }
    return undefined;
  } finally {
    context.task = undefined;
  }
}
