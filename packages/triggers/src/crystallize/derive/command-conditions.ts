import type { CallCondition } from "./call-condition.js";
import type { Command } from "./commands.js";
import { unique } from "./patterns.js";
import { EVERYDAY_PROGRAMS, LAUNCHED, REPLACED, rivalsOf, SPELLINGS, TASKS } from "./programs.js";
import { stanceAt } from "./sentences.js";

const FIRM = /\b(?:always|must|never|required?|without)\b/i;
/** One way to run it among several, or a way to reach some other end. */
const OPTIONAL = /\b(?:e\.g\.|example|can|may|optional\w*|to \w+|for|if|when|before|after)\b/i;
const RATIONED =
  /\bonly (?:run|use) (?:this|it|if|when|after|before)\b|\b(?:ask|confirm\w*|approval|permission)\b.{0,30}\b(?:before|first)\b/i;
const CHOICE = /\b(?:package|dependency) manage|\b(?:formatt|lint)\w*(?: with|:)/i;

const isFlag = (word: string): boolean => word.startsWith("-");

/** The calls that break a rule: what it forbids, and the other ways to do what it prescribes. */
export function commandConditions(commands: readonly Command[], text: string, isLesson: boolean): CallCondition[] {
  const wanted = commands.filter(({ stance }) => stance === "prefer" || stance === "neutral");
  const avoided = commands.filter(
    (command) => command.stance === "avoid" && isTelling(command) && !commands.some((other) => narrows(other, command)),
  );
  const forbidden = avoided.flatMap((command): CallCondition[] => {
    const exceptions = wanted
      .filter((other) => other.stance === "prefer" && includes(other, command))
      .map((other) => extras(other, command));
    // The rule recommends this very command too, so its words alone do not tell the two uses apart.
    const isAmbiguous = wanted.some(
      (other) =>
        other.stance === "prefer" &&
        other.text === command.text &&
        (other.sentence.headline || !command.sentence.headline),
    );
    if (isAmbiguous) return [];
    return [
      {
        runs: spell(command),
        unless: [...exceptions.flatMap((words) => words.slice(0, 1)), ...requiredFlags(command)].map(asVeto),
        forbids: true,
      },
    ];
  });
  if (forbidden.length > 0) return forbidden;
  if (RATIONED.test(text) && wanted[0] && isTelling(wanted[0])) return [{ runs: spell(wanted[0]) }];
  // In a rule file, "if `make` fails" would speak up at every `make`.
  const awaited = commands.filter(
    (command) =>
      command.stance === "occasion" && isTelling(command) && (isLesson || !/\bfail/.test(command.sentence.prose)),
  );
  if (awaited.length > 0) return awaited.map((command) => ({ runs: spell(command) }));
  return wanted.flatMap((command) => otherWays(command, wanted, isLesson));
}

/** For a lesson that names no mistake: the calls of the tool that its title is about. */
export function subjectConditions(commands: readonly Command[], title: string): CallCondition[] {
  return commands.flatMap(({ sentence, words, prefix }) => {
    const named = words.filter((word) => !isFlag(word)).slice(0, 2);
    if (!sentence.headline)
      return title
        .toLowerCase()
        .split(/\W+/)
        .includes(named.at(-1) ?? "") && named.length > 1
        ? { runs: spell({ words: named, prefix }) }
        : [];
    return words.length > 1 || !EVERYDAY_PROGRAMS.has(words[0] ?? "") ? { runs: spell({ words, prefix }) } : [];
  });
}

function otherWays(command: Command, wanted: readonly Command[], isLesson: boolean): CallCondition[] {
  const { words, prefix, stance, sentence } = command;
  const [program = "", action = ""] = words;
  const base = words.slice(0, words.findIndex((word, at) => at > 2 || (at > 0 && !/^[a-z][\w:-]*$/.test(word))) >>> 0);
  const flags = [...words.filter(isFlag), ...requiredFlags(command)];
  const isOrder =
    stance === "prefer" &&
    (FIRM.test(sentence.prose) ||
      (isLesson ? sentence.headline : /\b(?:with|use) ·/i.test(sentence.prose) && !OPTIONAL.test(sentence.prose)));
  const isAlone = !wanted.some(
    (other) => other.text !== command.text && other.words.length > 1 && includes(other, { words: base }),
  );
  const conditions: CallCondition[] = [];
  const forbid = (runs: string[], unless: string[] = []): number =>
    conditions.push({ runs, unless, forbids: stance === "prefer" });

  if (prefix.endsWith("=")) {
    if (isOrder) forbid(spell({ words: base }), [prefix]);
  } else if (isOrder && isAlone && flags.length > 0 && (base.length > 1 || !EVERYDAY_PROGRAMS.has(program))) {
    const flag = flags.find((each) => each.startsWith("--")) ?? flags[0] ?? "";
    forbid(spell({ words: base, prefix }), [asVeto(flag)]);
  } else if (/ run$|^bundle/.test(prefix))
    forbid(prefix === "bundle exec" ? [program] : [program, `python -m ${program}`], [prefix]);
  // A project's own wrapper stands in for the program on the PATH.
  const wrapped = /^\.\/(?:bin\/(\w+)|(gradle|mvn)w)$/.exec(program);
  if (wrapped) forbid([[wrapped[1] ?? wrapped[2], ...base.slice(1, 2)].join(" ")]);

  // A task of the project stands in for the tool that it runs, and a script for the same one under npm.
  if (
    /^(?:make|just|task)$/.test(program) &&
    stance === "prefer" &&
    /\b(?:use|via|through|with) ·/i.test(sentence.prose)
  )
    conditions.push({ runs: TASKS.get(action) ?? [] });
  if (
    /^(?:pnpm|yarn|bun)$/.test(program) &&
    /^(?:test|build|lint|dev)$/.test(base.at(-1) ?? "") &&
    !wanted.some((each) => each.words[0] === "npm")
  ) {
    conditions.push({ runs: [`npm ${base.at(-1)}`] });
  }

  const isChosen = words.length === 1 && (stance === "prefer" || CHOICE.test(sentence.prose));
  const named = new Set(wanted.flatMap((each) => [each.words[0], each.prefix.split(" ")[0]]));
  const installs = /^(?:install|add|sync)$/.test(action) && /^(?:pnpm|yarn|bun|uv|poetry)$/.test(program);
  const rivals = [
    ...(isChosen || installs ? rivalsOf(program) : []),
    ...(isChosen || prefix !== "" ? (REPLACED.get(program) ?? []) : []),
  ];
  const others = rivals.filter((rival) => !named.has(rival)).map((rival) => (installs ? `${rival} install` : rival));
  if (others.length > 0) forbid(others.flatMap((other) => spell({ words: other.split(" ") })));
  return conditions;
}

/** The usual ways to type a command. */
export function spell({ words, prefix = "" }: { words: readonly string[]; prefix?: string }): string[] {
  let forms = [words];
  for (const group of SPELLINGS) {
    forms = forms.flatMap((form) => {
      const spellings = group.map((spelling) => spelling.replace("*", form[0] ?? "").split(" "));
      const own = spellings.find((each) => each[0] === form[0] && each.every((word) => form.includes(word)));
      // `-f` and `-g` mean other things too, so only the long flag implies the short one.
      if (!own || (group[0]?.startsWith("*") && own !== spellings[0] && form[1] !== "push")) return [form];
      const rest = form.filter((word) => !own.includes(word));
      const respell = (other: string[]): string[] =>
        group[0]?.startsWith("*")
          ? form.map((word) => (word === own[1] ? (other[1] ?? word) : word))
          : [...other, ...rest];
      return [form, ...spellings.filter((other) => other !== own).map(respell)];
    });
  }
  const usual = LAUNCHED.find(([tools]) => tools.has(words[0] ?? ""))?.[1] ?? [];
  const launchers = prefix === "" || prefix.endsWith("=") ? usual : [prefix, ...usual];
  const lines = forms.map((form) => form.join(" "));
  return unique([...lines, ...launchers.map((launcher) => `${launcher} ${lines[0]}`)]);
}

/** A bare `git` or `make` in a prohibition is only part of what it forbids. */
function isTelling({ words: [program = "", ...rest], stance, sentence, text }: Command): boolean {
  if (rest.length > 0) return true;
  const isDirect = new RegExp(
    `\\b(?:use|run|never|not|no|of|than|over|or|and|before|after|system|bare)\\W+${program.replace(/\W/g, ".")}\\b(?! [a-z]+s\\b)`,
    "i",
  ).test(sentence.text);
  if (!EVERYDAY_PROGRAMS.has(program)) return isDirect || sentence.spans.some(({ code }) => code === text);
  return stance === "avoid" && isDirect && program !== "git";
}

/** The flags that its sentence asks for apart from the command, as in "never run `apply` without `--plan`". */
function requiredFlags({ sentence, words }: Command): string[] {
  const flags = sentence.spans.filter(
    ({ code, index }) =>
      /^--?[a-z][\w=-]*$/i.test(code) &&
      !words.includes(code) &&
      stanceAt(sentence, index, index + code.length) === "prefer",
  );
  return flags.map(({ code }) => code);
}

/** `-x` is part of many names, so a short flag counts only after a space. */
function asVeto(word: string): string {
  return isFlag(word) ? word.replace(/[=:].*/, "").replace(/^-\w$/, " $&") : word;
}

function includes(command: Pick<Command, "words">, part: Pick<Command, "words">): boolean {
  return command.words[0] === part.words[0] && part.words.every((word) => command.words.includes(word));
}

/** `git push --force` narrows `git push`, when a rule forbids both in so many words. */
function narrows(other: Command, command: Command): boolean {
  return other.stance === "avoid" && other.words.length > command.words.length && includes(other, command);
}

function extras(wanted: Command, avoided: Command): string[] {
  const added = wanted.words.filter((word) => !avoided.words.includes(word));
  return [
    ...(wanted.prefix === avoided.prefix || wanted.prefix === "npx" ? [] : [wanted.prefix]),
    ...added.filter(isFlag),
    ...added,
  ].filter(Boolean);
}
