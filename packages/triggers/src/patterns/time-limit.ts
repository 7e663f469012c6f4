import type { Context, Script } from "node:vm";

type Sandbox = { script: Script; context: Context };

let sandbox: Sandbox | null | undefined;

/** Only a `vm` timeout can interrupt a regex. Browsers have no `vm`, and Workers have one that throws. */
export function hasTimeLimit(): boolean {
  if (sandbox === undefined) {
    try {
      const vm = process.getBuiltinModule("node:vm");
      sandbox = { script: new vm.Script("task()"), context: vm.createContext({ task: () => 0 }) };
      sandbox.script.runInContext(sandbox.context);
    } catch {
      sandbox = null;
    }
  }
  return sandbox !== null;
}

/** Runs `task`, and stops it after about this long where that is possible. */
export function withTimeLimit<T>(task: () => T, limitMs: number): { value: T } | undefined {
  if (!hasTimeLimit()) return { value: task() };
  const { script, context } = sandbox as Sandbox;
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
