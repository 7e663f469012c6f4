import type { Invocation } from "./invocation.js";

/** The paths that a command names for change, from the folder in which its line started. They may hold wildcards. */
export interface ChangedPaths {
  written: string[];
  /** Deleted, moved or reset, with all that is in them. */
  removed: string[];
}

const WRITERS = "tee touch truncate mkdir chmod chown set-content add-content out-file new-item".split(" ");
const REMOVERS = ["rm", "rmdir", "unlink", "shred", "git rm", "git restore", "git clean", "remove-item", "del"];
const MOVERS = ["mv", "git mv", "move-item"];
const COPIERS = "cp ln install rsync copy-item".split(" ");

/** Knows redirections and the usual file commands, and follows `cd`. What a program writes by itself is not seen. */
export function changedPaths({ words, redirections, setUp, typed }: Invocation): ChangedPaths {
  const isGit = words[0] === "git";
  const program = words
    .slice(0, isGit ? 2 : 1)
    .join(" ")
    .toLowerCase();
  const args = words.slice(isGit ? 2 : 1);
  const operands = args.filter((arg) => arg !== "" && !arg.startsWith("-"));
  const written = redirections.flatMap((text) => /^[\d&]?>[>|]?\s*([^&\s].*)/s.exec(text)?.[1] ?? []);
  let removed: string[] = [];

  if (WRITERS.includes(program)) written.push(...operands);
  else if (REMOVERS.includes(program)) removed = args.includes("--staged") ? [] : operands;
  else if (program === "git checkout" && args.includes("--")) removed = args.slice(args.indexOf("--") + 1);
  else if (program === "dd") written.push(...args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice(3)));
  else if (program === "find" && args.includes("-delete")) written.push(...operands.slice(0, 1));
  else if (/^(?:sed|perl)$/.test(program) && args.some((arg) => /^(?:-[a-zE]*i|--in-place)/.test(arg)))
    written.push(...operands.slice(1));
  else if (MOVERS.includes(program) || COPIERS.includes(program)) {
    const target = (args.includes("-t") ? args[args.indexOf("-t") + 1] : operands.at(-1)) ?? "";
    const sources = operands.filter((operand) => operand !== target);
    written.push(target, ...sources.map((source) => `${target}/${source.replace(/\/$/, "").split("/").at(-1)}`));
    if (MOVERS.includes(program)) removed = sources;
  }

  const gitFolder = isGit ? /\sgit\s+-C\s+["']?([^\s"']+)/.exec(` ${typed.text}`)?.[1] : undefined;
  const folder = within(folderAfter(setUp), gitFolder ?? ".");
  return { written: written.map((path) => within(folder, path)), removed: removed.map((path) => within(folder, path)) };
}

function folderAfter(setUp: readonly Invocation[]): string {
  const visited = ["."];
  for (const { words } of setUp) {
    const [program = "", ...args] = words;
    const target = args.findLast((arg) => !/^-./.test(arg)) ?? "~";
    if (program === "popd" || (program === "cd" && target === "-")) visited.push(visited.at(-2) ?? ".");
    // Where a variable leads is unknown, and most often it is the project's root.
    else if (/^(?:cd|pushd|set-location)$/i.test(program))
      visited.push(/[$`]/.test(target) ? "." : within(visited.at(-1) ?? ".", target));
  }
  return visited.at(-1) ?? ".";
}

function within(folder: string, path: string): string {
  const local = path.replace(/^\$(?:PWD|\{PWD\}|\(pwd\))\//, "");
  return folder === "." || /^(?:[/~]|[a-z]:\/)/i.test(local) ? local : `${folder}/${local}`;
}
