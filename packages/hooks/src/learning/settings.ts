import { shortHash } from "@mem/core/internal";
import type { Configured, LearnMode } from "../loop/event-context.js";

export function learnMode({ learn, keepsNothing, config }: Configured): LearnMode {
  return keepsNothing || !config.flags.enableMemories ? "off" : (learn ?? config.hooks.learn ?? "auto");
}

/** Whether `MEM_OFF` asks that nothing of this run be kept. */
export function isMemOff({ MEM_OFF = "" }: Readonly<Record<string, string | undefined>>): boolean {
  return !/^(?:|0|false|no)$/i.test(MEM_OFF.trim());
}

/** What was learned in a project, in the user's state. Its worktrees share it. */
export function learnedFolder(mainRoot: string): string {
  return `learned/${shortHash(mainRoot)}`;
}

/** The memory files of the personal lessons that can reach an agent. */
export function personalMemoriesFolder(mainRoot: string): string {
  return `${learnedFolder(mainRoot)}/lessons/memories/learning`;
}
