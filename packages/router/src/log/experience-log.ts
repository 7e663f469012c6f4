import type { Storage } from "@mem/core";
import { maskSecrets } from "@mem/core/internal";
import {
  EXPERIENCE_PATH,
  type Experience,
  type ExperienceListing,
  formatRun,
  formatVerdict,
  INTENTS,
  type RunTrigger,
  SCALES,
  type TaskSignature,
  TRIGGERS,
} from "@mem/core/internal/experience";
import type { Skill } from "../skills/discover-skills.js";
import { nameResolver } from "../skills/names.js";
import {
  checkedChoice,
  checkedName,
  checkedText,
  invalid,
  maskedContext,
  maskedList,
  toVerdict,
  type VerdictInput,
} from "./check-input.js";
import { followLog } from "./follow-log.js";
import { type OwnLogOptions, openOwnLog } from "./own-log.js";
import { shareableRun, shareableSignature, shareableVerdict, withTextMark, wordsOfSkills } from "./shareable.js";
import { readTask } from "./signature.js";

/** One run of a skill. */
export interface RunInput extends VerdictInput {
  skill: string;
  /** The request. Only its masked keywords and stemmed terms are stored. */
  task: string;
  /** Default: `"user_explicit"`. */
  trigger?: RunTrigger;
  /** Overrides what is extracted from `task` and `files`. */
  signature?: Partial<TaskSignature>;
  /** Facts about the project, such as `{ source_code: true }`. Default: none. */
  context?: Record<string, unknown>;
}

/** Names a logged run. What `log` returns will do. */
export interface RunReference {
  id: string;
  skill: string;
  signature?: TaskSignature;
}

/** `.claude/memento/experience.jsonl`. Writing appends one line and reads nothing, and is safe from many processes. */
export interface ExperienceLog {
  log(run: RunInput): Promise<Experience>;
  /** Replaces the outcome of an earlier run, and adds what was observed since. */
  correct(run: RunReference, verdict: VerdictInput): Promise<void>;
  /** Every run with its latest verdict. */
  read(): Promise<ExperienceListing>;
}

/** Options of `createExperienceLog`. */
export interface ExperienceLogOptions extends OwnLogOptions {
  /** Rooted at the project. */
  storage: Storage;
  /** Their names and descriptions hold the only words that a private run shares. A run under an alias gets its skill's name. Default: none. */
  skills?: readonly Skill[];
  /** Default: the system clock. */
  now?: () => Date;
}

/**
 * Opens the log without reading it, for callers that record runs and do not route.
 *
 * @example
 * ```ts
 * import { createInMemoryStorage } from "@mem/core";
 * import { createExperienceLog } from "@mem/router";
 *
 * const runs = createExperienceLog({ storage: createInMemoryStorage() });
 * await runs.log({ skill: "debug", task: "fix the cart test", outcome: "success" });
 * ```
 */
export function createExperienceLog(options: ExperienceLogOptions): ExperienceLog {
  const { storage, state, skills = [], now = () => new Date() } = options;
  if (typeof storage?.append !== "function") throw invalid("storage", "a Storage", storage);
  const own = openOwnLog(options);
  const nameOf = nameResolver(skills);

  async function append(whole: string, shareable: string | undefined): Promise<void> {
    if (shareable === undefined) return storage.append(EXPERIENCE_PATH, state ? withTextMark(whole, "shared") : whole);
    await own.append(whole);
    await storage.append(EXPERIENCE_PATH, withTextMark(shareable, "withheld"));
  }

  return {
    async log(input) {
      const skill = nameOf(checkedName(input?.skill));
      const verdict = toVerdict(input);
      const { signature, terms } = readTask(checkedText("task", input.task), verdict.files);
      const run: Experience = {
        ...stamp(now()),
        skill,
        trigger: checkedChoice("trigger", input.trigger ?? "user_explicit", TRIGGERS),
        signature: overridden(signature, input.signature),
        terms,
        context: maskedContext(input.context ?? {}),
        ...verdict,
      };
      await append(formatRun(run), input.private ? formatRun(shareableRun(run, wordsOfSkills(skills))) : undefined);
      return run;
    },

    async correct(run, input) {
      const head = { ...stamp(now()), skill: checkedName(run?.skill), corrects: checkedName(run.id, "id") };
      const [verdict, words] = [toVerdict(input), wordsOfSkills(input.private ? skills : [])];
      const signature = run.signature && shareableSignature(run.signature, words);
      await append(
        formatVerdict({ ...head, signature: run.signature }, verdict),
        input.private ? formatVerdict({ ...head, signature }, shareableVerdict(verdict, words)) : undefined,
      );
    },

    async read() {
      const log = followLog(storage, options);
      await log.catchUp();
      return { entries: [...log.entries()], diagnostics: log.diagnostics() };
    },
  };
}

export function overridden(signature: TaskSignature, given: Partial<TaskSignature> = {}): TaskSignature {
  return {
    intent: checkedChoice("intent", given.intent ?? signature.intent, INTENTS),
    scale: checkedChoice("scale", given.scale ?? signature.scale, SCALES),
    domain: given.domain === undefined ? signature.domain : maskSecrets(checkedName(given.domain, "domain")),
    keywords: maskedList("keywords", given.keywords, 20) ?? signature.keywords,
  };
}

/** The id ends in the time of day and random digits: a counter would collide between processes and between clones. */
function stamp(time: Date): { id: string; ts: string } {
  const iso = time.toISOString();
  const digits = iso.replace(/\D/g, "");
  const random = String(Math.floor(Math.random() * 1e9)).padStart(9, "0");
  return { id: `exp_${digits.slice(0, 8)}_${digits.slice(8, 14)}${random}`, ts: iso.replace("Z", "+00:00") };
}
