import type { Experience } from "@mem/core/internal/experience";
import { readCommandLine } from "@mem/core/internal/shell";

/** What most successful runs did, and none of the failed ones. */
export interface Difference {
  commands: string[];
  files: string[];
}

interface Call {
  text: string;
  /** The program and its first arguments that are no flags. */
  words: string[];
  flags: string[];
}

const MOST = { runs: 20, words: 3, commands: 3, files: 2 };
const ONLY_LOOKS =
  /^(?:cd|ls|cat|head|tail|grep|rg|find|echo|printf|pwd|wc|which|sleep|true|sort|tree|sed -n|git (?:status|diff|log|show))(?: |$)/;

export function differenceOf(failures: readonly Experience[], runs: readonly Experience[]): Difference | undefined {
  const failed = failures.slice(-MOST.runs);
  const successes = runs
    .filter(({ status, commands, files }) => status === "success" && (commands || files))
    .slice(-MOST.runs);
  const commands = extraCommands(failed.map(callsOf), successes.map(callsOf));
  // Each task changes different files, so a file counts only if several successful runs changed it.
  const changed = new Set(failed.flatMap(({ files = [] }) => files));
  const files = [...new Set(successes.flatMap(({ files = [] }) => files))].filter((file) => {
    const count = successes.filter((run) => run.files?.includes(file)).length;
    return changed.size > 0 && !changed.has(file) && count >= 2 && count > successes.length / 2;
  });
  return commands.length + files.length > 0 ? { commands, files: files.slice(0, MOST.files) } : undefined;
}

function extraCommands(failed: readonly Call[][], succeeded: readonly Call[][]): string[] {
  const found = new Map<string, { text: string; depth: number; runs: Set<number> }>();
  for (const [run, calls] of succeeded.entries()) {
    for (const call of calls) {
      const novelty = noveltyOf(call, failed);
      if (!novelty) continue;
      const runs = (found.get(novelty.key)?.runs ?? new Set<number>()).add(run);
      found.set(novelty.key, { text: call.text, depth: novelty.depth, runs });
    }
  }
  const usual = [...found.values()].filter(({ runs }) => runs.size > succeeded.length / 2);
  // Another argument counts only where there is no other command or flag.
  const clear = usual.filter(({ depth }) => depth < MOST.words - 1);
  return (clear.length > 0 ? clear : usual).slice(0, MOST.commands).map(({ text }) => text);
}

/** The part of a call that no failed run has. An argument that changed from one failed run to the next is only the task's. */
function noveltyOf({ words, flags }: Call, failed: readonly Call[][]): { key: string; depth: number } | undefined {
  let alike = failed;
  for (const [depth, word] of words.entries()) {
    const narrowed = alike.map((calls) => calls.filter((call) => call.words[depth] === word));
    if (narrowed.some((calls) => calls.length > 0)) alike = narrowed;
    else if (depth === 0 || isFixedAt(depth, alike)) return { key: words.slice(0, depth + 1).join(" "), depth };
    else break;
  }
  const known = new Set(alike.flat().flatMap((call) => call.flags));
  const added = flags.filter((flag) => !known.has(flag));
  return added.length > 0 ? { key: [...words.slice(0, 2), ...added].join(" "), depth: 1 } : undefined;
}

function isFixedAt(depth: number, runs: readonly Call[][]): boolean {
  const [first = [], ...others] = runs.filter((calls) => calls.length > 0);
  return first.some(({ words }) => others.every((calls) => calls.some((call) => call.words[depth] === words[depth])));
}

function callsOf({ commands = [] }: Experience): Call[] {
  return commands
    .flatMap((line) => readCommandLine(line).commands)
    .filter(({ words }) => words.length > 0 && !ONLY_LOOKS.test(words.join(" ")))
    .map(({ typed, words }) => ({
      text: typed.text.split("\n")[0]?.trim() ?? "",
      words: words.filter((word) => !word.startsWith("-")).slice(0, MOST.words),
      flags: words.filter((word) => word.startsWith("-")).map((flag) => flag.replace(/=.*/s, "")),
    }));
}
