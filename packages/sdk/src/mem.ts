import type { Config, Diagnostic, FileChange, MemoryType } from "@mem/core";
import type { Extraction } from "@mem/extract";
import type { RecallFilter } from "@mem/refs";
import type { Guards, Route, RouteOptions, Router } from "@mem/router";
import type { SkillLifecycle } from "@mem/skill-lifecycle";
import type { Crystallizer } from "@mem/triggers/crystallize";
import type { Crystallized, CrystallizeOptions } from "./crystallize/crystallize.js";
import type { Checkup, DoctorOptions } from "./doctor/doctor.js";
import type { ExtractSettings, WorkItem } from "./extract/extract.js";
import type { Reviewed, ReviewSettings } from "./extract/review.js";
import type { Imported, ImportOptions } from "./import/import-rules.js";
import type { Initialized } from "./init/init.js";
import type { Learned, LearnOptions } from "./learn/learn.js";
import type { ShareOptions } from "./learn/personal.js";
import type { MemoryEntry } from "./memories/entry.js";
import type { ExplainOptions, Explanation } from "./memories/explain.js";
import type { ListOptions, Recalled } from "./memories/read.js";
import type { References } from "./memories/references.js";
import type { Forgotten, SleepOptions, Slept } from "./memories/retire.js";
import type { MemoryEdit, NewLesson, Saved, SaveOptions } from "./memories/save-types.js";
import type { ReportData } from "./report/report-data.js";
import type { Session, SessionOptions } from "./session/session.js";
import type { RouterSettings } from "./skills.js";
import type { Triggers } from "./triggers.js";

/** One project's memory. Wherever a memory is named, its slug, id or title will do. */
export interface Mem {
  /** Follows one conversation of your agent. */
  session(options?: SessionOptions): Session;
  /** The memory of one customer or user, apart from every other. It also reads this one's memories, and cannot change them. */
  tenant(id: string, options?: TenantOptions): Tenant;

  /** Checks a lesson, compares it with what is stored, gives it triggers and saves it. Saves that race are made in turn. */
  remember(lesson: string | NewLesson, options?: SaveOptions): Promise<Saved>;
  /** Changes a stored memory's words or triggers, or whether it blocks. */
  update(memory: string, edit: MemoryEdit, options?: { dryRun?: boolean }): Promise<Saved>;
  /** The memory files, then the trigger files, then the personal lessons. */
  list(options?: ListOptions): Promise<MemoryEntry[]>;
  /** Rejects with `memory_not_found`, naming the nearest slugs. */
  show(memory: string): Promise<MemoryEntry>;
  /** Searches the memories. It writes nothing. */
  recall(query: string, filter?: RecallFilter): Promise<Recalled>;
  /** Says why the latest call was blocked, or what a call or a prompt would bring up. It writes nothing. */
  explain(options?: ExplainOptions): Promise<Explanation[]>;
  /** Deletes a memory and its reference tracker. A personal lesson or a proposal is not learned again. */
  forget(memory: string, options?: { dryRun?: boolean }): Promise<Forgotten>;
  /** Plans to promote, demote and archive memories by their use, and lists conflicts. */
  sleep(options?: SleepOptions): Promise<Slept>;
  /** Brings back an archived memory. `type` defaults to the one that it had. */
  restore(
    memory: string,
    options?: { type?: MemoryType; dryRun?: boolean },
  ): Promise<{ memory: MemoryEntry; changes: FileChange[] }>;
  refs: References;
  triggers: Triggers;

  /** Reads past conversations for mistakes and corrections. Running it again adds only what is new. It needs `dir` or `messages`. */
  learn(options?: LearnOptions): Promise<Learned>;
  /** The proposals that wait for a person. They reach no agent. `update` edits one, and `forget` drops it. */
  inbox(): Promise<MemoryEntry[]>;
  /** Makes a proposal a personal lesson. From then on mem leaves its words and triggers alone. */
  keep(memory: string): Promise<MemoryEntry>;
  /** Moves a personal lesson or a proposal into the repository, without its evidence. */
  share(memory: string, options?: ShareOptions): Promise<Saved>;

  /** Makes a memory of each rule in the rule files, and keeps those of an earlier import in step. It never sets a block. */
  import(options?: ImportOptions): Promise<Imported>;
  /** Finds the lessons in finished work. It writes nothing; `review` does that. */
  extract(item: WorkItem, settings?: ExtractSettings): Promise<Extraction>;
  /** Saves the candidates that were accepted, each with its triggers. */
  review(extraction: Extraction, settings?: ReviewSettings): Promise<Reviewed>;
  /** Turns Claude Code's auto-memory notes into trigger files. */
  crystallize(options?: CrystallizeOptions): Promise<Crystallized>;
  /** The single steps of `crystallize`, and what was wrong in finding the notes. */
  crystallizer(): Promise<Crystallizer & { diagnostics: Diagnostic[] }>;

  /** Recommends the skill most likely to work for a task. */
  route(task: string, options?: RouteOptions & RouterSettings): Promise<Route & { diagnostics: Diagnostic[] }>;
  /** A router over the project's skills and the user's own: it logs runs, and gives health, profiles and reflections. */
  router(settings?: RouterSettings): Promise<Router>;
  /** Makes, approves and runs the skills' guard scripts. It needs `dir`. */
  guards(): Promise<Guards>;
  /** Drafts skills from repeated work, and promotes them. */
  skills(): Promise<SkillLifecycle & { settings: Config["skills"] }>;

  /** Writes the config file, sets git up to merge, and says what there is to take in. The SDK and the hooks work without it, and the `mem` command's memory commands need it. */
  init(options?: { dryRun?: boolean }): Promise<Initialized>;
  /** Checks the config, the memories and their triggers, and says how to mend what is wrong. */
  doctor(options?: DoctorOptions): Promise<Checkup>;
  /** The figures that `mem report` shows. */
  report(): Promise<ReportData>;
}

/** Options of `tenant`. */
export interface TenantOptions {
  /** Whether the team's memories, config and skills lie beneath the tenant's own. Default: `true`. */
  shared?: boolean;
}

/** One tenant's memories, personal lessons, conversations and cache. It never reads the machine's transcripts or home folder. */
export interface Tenant extends Mem {
  /** Deletes everything that is kept for this tenant. Using it afterwards starts it anew. */
  delete(): Promise<void>;
}
