import {
  type OutcomeConfidence,
  type OutcomeStatus,
  type Reaction,
  readReaction,
  type Signals,
} from "@mem/core/internal/experience";
import { tokenize } from "@mem/core/text";
import { inferCause } from "./cause.js";

/** An outcome, and how sure it is. */
export interface InferredOutcome {
  status: OutcomeStatus;
  confidence: OutcomeConfidence;
}

/** The first signal that is present decides, so bad news outranks good and what was said outranks silence. */
const SIGNAL_TABLE: readonly [keyof Signals, OutcomeStatus, OutcomeConfidence][] = [
  ["userCorrected", "failure", "high"],
  ["qualityGateFailed", "partial", "high"],
  ["userPraised", "success", "very_high"],
  ["qualityGatePassed", "success", "very_high"],
  ["reInvoked", "partial", "medium"],
  ["userProceeded", "success", "high"],
];

/** Judges a run by what followed it. Without feedback the outcome is `unknown`. */
export function inferOutcome(signals: Signals): InferredOutcome {
  const [, status = "unknown", confidence = "low"] = SIGNAL_TABLE.find(([signal]) => signals[signal]) ?? [];
  return { status, confidence };
}

const OPENING_LENGTH = 240;

/** What is known of the run that a prompt follows. */
interface PriorRun {
  skill?: string;
  /** The files that it changed, relative to the project. */
  files?: readonly string[];
  /** The shell commands that it ran. */
  commands?: readonly string[];
  /** Reads the user's words. Default: `readReaction`, as `@mem/learn` exports it. */
  read?: (message: string) => Reaction;
}

/**
 * What the user's next prompt says about the run of `skill` before it.
 * A prompt that asks about the run, or tells it to go on, gives no signal.
 * One that opens by forbidding a file that the run changed, or a command that it ran, is a correction.
 * So is the report of a fault in something that the run worked on. Any other fault is only `errorOccurred`.
 */
export function signalsFromPrompt(prompt: string, options: PriorRun = {}): Signals {
  const opening = prompt.trim().slice(0, OPENING_LENGTH);
  const invoked = /^[/$]([^\s/]+)(?:\s|$)/.exec(opening)?.[1];
  if (invoked) return isSameSkill(invoked, options.skill) ? { reInvoked: true } : { userProceeded: true };
  if (forbidsWhatRan(opening, options)) return { userCorrected: true };
  const reaction = (options.read ?? readReaction)(prompt);
  if (reaction.kind !== "complaint")
    return { praise: { userPraised: true }, moving_on: { userProceeded: true }, neither: {} }[reaction.kind];
  if (reaction.form === "retry") return { reInvoked: true };
  return reaction.form !== "fault" || namesWhatRan(opening, options)
    ? { userCorrected: true }
    : { errorOccurred: true };
}

/** A plugin's skill can be called without its prefix. */
function isSameSkill(typed: string, skill = ""): boolean {
  return [skill, skill.split(":").at(-1)].some((name) => name?.toLowerCase() === typed.toLowerCase());
}

function forbidsWhatRan(opening: string, { files = [], commands = [] }: PriorRun): boolean {
  if (files.length + commands.length === 0) return false;
  const [feedback] = opening.split(/[,.;] | (?:but|and) |\n/);
  const { kind, subject = "" } = inferCause({ feedback, files: [...files], signals: {} }) ?? {};
  if (kind === "forbidden_command") return commands.some((command) => command.includes(subject));
  const path = subject.replace(/^\.\/|\/$/g, "");
  return kind === "forbidden_path" && files.some((file) => `/${file}/`.includes(`/${path}/`));
}

/** By a word of the skill's name, the name of a changed file, or the start of a command. */
function namesWhatRan(opening: string, { skill = "", files = [], commands = [] }: PriorRun): boolean {
  const words = new Set(tokenize(opening));
  const names = files.map((file) => file.slice(file.lastIndexOf("/") + 1));
  const calls = commands.flatMap((command) => /^\S+ \S+/.exec(command) ?? []);
  return (
    tokenize(skill.split(":").at(-1) ?? "").some((word) => words.has(word)) ||
    [...names, ...calls].some((text) => text !== "" && opening.includes(text))
  );
}
