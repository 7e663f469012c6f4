import { code } from "../text.js";
import { NO_PATH } from "./blame.js";
import { type Command, headOf, isViewer, onlyLooks, without } from "./commands.js";
import type { Attempt, Fix } from "./fix.js";
import { riskOf } from "./risk.js";

const SET_UP =
  /^(?:install|ci|sync|restore|build|compile|generate|codegen|migrate|setup|bootstrap|prepare|activate|unset|up|fmt|format)\b/;
const OWN_TASK = /^(?:\.\/|(?:make|just|task|rake) |(?:npm|pnpm|yarn|bun|mise) run |git (?:add|push)\b)/;

/** A dependency that was added is in the project's files from now on. */
export function addsDependency({ words }: Command): boolean {
  return /^(?:(?:npm|pnpm|yarn|bun|uv|poetry|cargo|bundle|dotnet) add|(?:npm|pnpm|bun) i(?:nstall)?|go get|composer require) (?:-(?!g|-global)\S+ )*[\w@]/.test(
    words.join(" "),
  );
}

export function setUpFirst(
  { command, failed, worked, between, error, output }: Attempt,
  retry: Command,
): Fix | undefined {
  if (isViewer(command) || (onlyLooks(command) && (!error.isFlagged || NO_PATH.test(error.line)))) return;
  if (without(command.words, retry.words).length > 0) return;
  const wasFirst = (step: Command): boolean =>
    failed.slice(0, failed.indexOf(command) + 1).some(({ words }) => words.join() === step.words.join());
  const steps = [...between, ...worked.slice(0, worked.indexOf(retry))].filter(
    (step) => !onlyLooks(step) && !wasFirst(step),
  );
  const isSetUp = ({ words }: Command): boolean =>
    !/^(?:cp|mv|ln|mkdir|touch|git)$/.test(words[0] ?? "") &&
    words.slice(0, 4).some((word) => SET_UP.test(word.replace(/.*[/:]/, "")));
  const step =
    steps.findLast(isSetUp) ??
    steps.find(({ words }) => riskOf(words.join(" "))) ??
    (steps.length === 1 ? steps[0] : undefined);
  if (!step || (error.isAboutCode && !isSetUp(step))) return;
  if (addsDependency(step)) return;
  const isDictated = output.includes(step.words.join(" ")) && /\w[-:]\w/.test(headOf(step.words).slice(1).join(" "));
  const head = headOf(command.words);
  const verb = step.words.find((word) => SET_UP.test(word));
  return {
    key: `first ${verb ? `${step.words[0]} ${verb}` : headOf(step.words).join(" ")}`,
    title: `${code(head)} has needed ${code(step.typed)} first`,
    about: "project",
    isSure: error.namesCause,
    adds: step.words,
    warns: { runs: head, unless: [step.words.join(" ")], dependsOnState: true },
    ...(!isSetUp(step) && { risk: "is unfamiliar", isOwnTask: OWN_TASK.test(step.words.join(" ")) }),
    ...(isDictated && { risk: "came from tool output" }),
  };
}
