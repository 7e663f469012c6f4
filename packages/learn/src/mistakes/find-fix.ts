import { code } from "../text.js";
import { NO_PATH } from "./blame.js";
import { type Command, headOf, isFlag, likeness, mentions, onlyLooks, without } from "./commands.js";
import { type Attempt, avoidanceKey, type Fix, retryOf, SYSTEM_TOOL } from "./fix.js";
import { otherArguments } from "./other-arguments.js";
import { setUpFirst } from "./set-up-first.js";

const SCRIPT = /^[\w./-]+\.[a-z]{1,3}$/;

export function findFix(attempt: Attempt): Fix | undefined {
  const retry = retryOf(attempt);
  const finders = [otherFolder, otherRunner, otherVariables, otherQuoting, otherArguments, setUpFirst];
  for (const find of retry ? finders : []) {
    const fix = find(attempt, retry as Command);
    if (fix) return fix;
  }
  return droppedCd(attempt) ?? otherLayout(attempt, retry) ?? otherProgram(attempt);
}

function lostFolder(folder?: string): Fix {
  const way =
    folder && /^(?:[/~]|[A-Z]:)/.test(folder) ? `${code(`cd ${folder}`)} first` : "go back to the project's root first";
  const title = `The shell stays where the last \`cd\` left it: ${way}, or use absolute paths`;
  return { key: "lost folder", title, about: "project", isSure: true, adds: [] };
}

function otherFolder({ command, error, rejected, isNext, output }: Attempt, retry: Command): Fix | undefined {
  const { folder } = retry;
  if (!folder || folder === command.folder || folder.includes("$") || command.words[0] !== retry.words[0]) return;
  const asSeenThere = command.words.map((word) =>
    word.startsWith(`${folder}/`) ? word.slice(folder.length + 1) : word,
  );
  const alike = Math.max(likeness(command.words, retry.words), likeness(asSeenThere, retry.words));
  if ((rejected && isFlag(rejected)) || alike < 0.7) return;
  // Tests that pass in another folder are other tests.
  if (error.isAboutCode) return;
  // A call that already named the folder had not lost its way.
  const knewFolder = asSeenThere.join() !== command.words.join();
  if (NO_PATH.test(error.line) && !knewFolder) return lostFolder(folder);
  // An interpreter runs anywhere. It is its script that has a folder.
  const runsScript = SCRIPT.test(command.words[1] ?? "");
  const [head, shown] = [command, retry].map(({ words }) =>
    runsScript ? words.slice(0, 2) : headOf(command.words),
  ) as [string[], string[]];
  return {
    key: `folder of ${runsScript ? shown.join(" ") : head[0]}`,
    title: `Run ${code(shown)} from its own folder: ${code(`cd ${folder}`)} first`,
    about: "project",
    isSure: error.namesCause || isNext,
    adds: [],
    warns: { runs: head, unless: ["cd"], dependsOnState: true },
    ...(output.includes(`cd ${folder}`) && { risk: "came from tool output" }),
  };
}

function droppedCd({ command, failed, worked, error }: Attempt): Fix | undefined {
  const next = failed[failed.indexOf(command) + 1];
  const goesOn = next && retryOf({ command: next, worked });
  return command.words[0] === "cd" && NO_PATH.test(error.line) && goesOn ? lostFolder() : undefined;
}

function otherRunner({ command, error, rejected, isNext }: Attempt, retry: Command): Fix | undefined {
  const [program = "", ...args] = command.words;
  const [other = "", ...otherArgs] = retry.words;
  if (program === other || (rejected && isFlag(rejected)) || onlyLooks(retry)) return;
  const about = rejected === program ? "machine" : "project";
  const common = { about, isSure: error.namesCause || (isNext && without(args, otherArgs).length === 0) } as const;
  const warned = rejected === program ? [program] : headOf(command.words, 2);
  const wrapper = retry.words.slice(0, Math.max(0, retry.words.indexOf(program)));
  if (wrapper.length > 0 && wrapper.length <= 6) {
    const title = `Run ${code(program)} as ${code([...wrapper, program])}`;
    return { ...common, key: `through ${wrapper.join(" ")}`, title, adds: wrapper, warns: { runs: warned } };
  }
  const dropped = command.words.slice(0, Math.max(0, command.words.indexOf(other)));
  if (dropped.length > 0 && dropped.length <= 4) {
    const runs = [...dropped, other];
    const title = `Run ${code(headOf(retry.words, 2))} directly, without ${code(dropped)} before it`;
    return { ...common, key: avoidanceKey(runs), title, adds: [], warns: { runs } };
  }
  if (
    onlyLooks(command) ||
    (args.length > 0 && likeness(args, otherArgs.slice(-args.length)) < 0.5 && likeness(args, otherArgs) < 0.5)
  )
    return;
  const shared = args.find((word) => otherArgs.includes(word));
  const startOf = (words: readonly string[]): string[] => words.slice(0, shared ? words.indexOf(shared, 1) : 1);
  const instead = startOf(retry.words);
  const title = `Use ${code(instead)}, not ${code(startOf(command.words))}`;
  return { ...common, key: `avoid ${program}`, title, adds: instead, warns: { runs: warned } };
}

function otherVariables({ command, error, rejected }: Attempt, retry: Command): Fix | undefined {
  const adds = without(retry.env, command.env);
  if (adds.length === 0 || adds.length > 3 || rejected || likeness(command.words, retry.words) < 0.7) return;
  const names = adds.map((variable) => variable.replace(/=.*/s, ""));
  const head = headOf(command.words, 2);
  return {
    key: `set ${names[0]}`,
    title: `Set ${code(adds)} when you run ${code(head)}`,
    about: names.some((name) => mentions(error.line, name)) ? "project" : "machine",
    isSure: error.namesCause || command.words.join() === retry.words.join(),
    adds,
    warns: { runs: head, unless: names.map((name) => `${name}=`), dependsOnState: true },
    // Every hook manager has a switch of its own.
    ...(/^git (?:commit|push|merge)/.test(head.join(" ")) &&
      names.some((name) => !name.startsWith("GIT_")) && { risk: "skips a check" }),
  };
}

function otherQuoting({ command, error }: Attempt, retry?: Command): Fix | undefined {
  const bare = command.typed.find(
    (word) =>
      mentions(error.line, word) &&
      !/["']/.test(word) &&
      (retry ? retry.words.includes(word) && !retry.typed.includes(word) : /^\S*(?:sh|\(eval\)):/.test(error.line)),
  );
  const sign = bare && /[?*[{!&]/.exec(bare)?.[0];
  if (!sign) return;
  const title = `Quote any argument that holds ${code(sign)}: this shell expands it`;
  return { key: "quote", title, about: "machine", isSure: true, adds: [] };
}

/** Some shells and shims break a command at its line ends. */
function otherLayout(attempt: Attempt, retry: Command | undefined): Fix | undefined {
  const { command, failed, failedLine, workedLine, worked, output } = attempt;
  const common = { about: "machine", adds: [] as string[] } as const;
  const later = failed.slice(failed.indexOf(command) + 1);
  const swallowedNext = later.some(
    ({ words }) => output.includes(`: ${words[0]}`) && failedLine.includes(`\n${words[0]}`),
  );
  if (retry && swallowedNext && !workedLine.includes("\n")) {
    const title = "Line ends in a command get lost here: join commands with `&&`, or send them separately";
    return { ...common, key: "one line", title, isSure: true };
  }
  const hasScript = ({ words }: Command): boolean =>
    words.some((word, at) => /^-[ce]$/.test(words[at - 1] ?? "") && word.includes("\n"));
  const again = worked.find(({ words }) => words[0] === command.words[0]);
  if (!hasScript(command) || !again || hasScript(again)) return;
  const title = `Give ${code(command.words[0] ?? "")} a script of several lines in a file, not as an argument`;
  return { ...common, key: `script ${command.words[0]}`, title, isSure: false };
}

/** The agent gave up on what does not exist, and got the same job done with another program. */
function otherProgram({ command, rejected, failed, worked, isNext }: Attempt): Fix | undefined {
  const [program = ""] = command.words;
  if (!rejected || !isNext || (rejected !== program && !SYSTEM_TOOL.test(program))) return;
  const known = failed.flatMap(({ words }) => words);
  const sharesSubject = worked.some(({ words }) =>
    words.slice(1).some((word) => word.length > 3 && known.includes(word)),
  );
  const stillRuns = worked.some(({ words }) => words[0] === program && words.includes(rejected));
  const fresh = worked.filter(({ words }) => !failed.some((old) => old.words[0] === words[0]));
  if (!sharesSubject || stillRuns || fresh.some(({ words }) => /^(?:ls|which|command|type)$/.test(words[0] ?? "")))
    return;
  const other = fresh.find((each) => !onlyLooks(each));
  const adds = other ? [other.words[0] ?? "", ...other.words.slice(1, 2).filter(isFlag)] : [];
  const runs = [...new Set([program, rejected])];
  const fault = rejected === program ? "is not available" : "is not supported";
  const title = `${code(runs)} ${fault} here: ${other ? `use ${code(adds)}` : "do without it"}`;
  return { key: avoidanceKey(runs), title, about: "machine", isSure: true, adds, warns: { runs } };
}

/** The agent went on without what does not exist. This stands until a later call shows a better way. */
export function doWithout(attempt: Attempt): Fix | undefined {
  const { command, rejected, worked } = attempt;
  if (!rejected) return otherQuoting(attempt);
  const [program = ""] = command.words;
  if (worked.some(({ words }) => words.includes(rejected))) return;
  const isProgram = rejected === program;
  const head = headOf(command.words);
  if (isProgram ? program.includes("/") : !isFlag(rejected) && !head.includes(rejected)) return;
  const before = head.includes(rejected) ? head.slice(0, head.indexOf(rejected)) : head;
  const runs = [...before, rejected.replace(/=.*/s, "")];
  const title = `${code(runs)} is not ${isProgram ? "available" : "supported"} here: do without it`;
  const about = isProgram || SYSTEM_TOOL.test(program) ? "machine" : "project";
  return { key: avoidanceKey(runs), title, about, isSure: true, adds: [], warns: { runs } };
}
