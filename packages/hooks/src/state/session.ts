import { shortHash } from "@mem/core/internal";
import type { History } from "@mem/learn";
import type { CallState } from "@mem/learn/internal";
import type { RunReference, Signals, VerdictInput } from "@mem/router";
import type { Ledger } from "@mem/triggers";
import type { HookEvent } from "../hook-event.js";
import type { Activity } from "./activity.js";
import { sessionsFolder } from "./state-files.js";

/** What the hooks of one conversation, or of one subagent in it, remember between events. */
export interface Session extends Partial<Activity> {
  /** What the model has been told since it last lost its context. */
  ledger?: Ledger;
  /** The files of the memories that it was reminded of in this turn. */
  reminded?: string[];
  /** It knows how to cite a memory. */
  toldToCite?: boolean;
  /** The ledger of Stop memories, which a compaction does not bring back. */
  stopLedger?: Ledger;
  /** Text for the host's next chance to answer the end of a turn. */
  heldText?: string;
  /** The warnings that the user has heard. */
  warned?: string[];
  /** What the user is to be told at the host's next chance. */
  heldNews?: string[];
  /** The slugs of the memories that were recorded as cited. */
  cited?: string[];
  /** The first prompt has been seen. Kept only while lessons of other projects are turned on. */
  prompted?: boolean;
  /** The current prompt, masked and cut short. Kept only where there are skills. */
  task?: string;
  offered?: OfferedSkill[];
  /** The skills at work in this turn. */
  runs?: OpenRun[];
  /** Logged runs that the user's next prompt may judge. */
  awaiting?: LoggedRun[];
  /** What the agent is to be asked about drafts, at its next tool call or prompt. */
  skillRequests?: SkillRequest[];
  learning?: Learning;
}

/** Asks for a skill's steps, or whether a new draft is the same task as one of the `others`. */
export type SkillRequest =
  { kind: "steps"; name: string; calls: string[] } | { kind: "same"; name: string; others: string[] };

interface OfferedSkill {
  name: string;
  path: string;
}

export interface OpenRun {
  skill: string;
  task: string;
  trigger: "user_explicit" | "router_suggested" | "auto_chained";
  startedAt: number;
  /** The user approved a guard that must see each action. */
  verifiesActions: boolean;
  toolCalls: number;
  /** The latest ones only. */
  steps: Step[];
}

/** A finished tool call, masked and cut short. */
export interface Step {
  command?: string;
  file?: string;
  /** Absent when the host does not say. */
  failed?: boolean;
  error?: string;
}

export interface LoggedRun extends RunReference {
  observed: VerdictInput & { signals: Signals };
  /** It ended in an error with a recognised cause. */
  brokeDown: boolean;
}

/** A subagent has a context of its own, so it has not seen what its parent was told. */
export function sessionPath(mainRoot: string, { session_id, agent_id }: Partial<HookEvent>): string {
  return `${sessionsFolder(mainRoot)}/${shortHash(`${session_id ?? ""}\n${agent_id ?? ""}`)}.json`;
}

/** A lesson that a conversation gave rise to, or added evidence to. */
export interface LearnedLesson {
  slug: string;
  title: string;
  /** `proposed` waits in the inbox. `retired` warned of a call that works again. */
  status: "active" | "proposed" | "retired";
}

/** What a conversation has shown so far, masked and cut short. */
export interface Learning extends CallState {
  /** Not yet in the project's history. */
  pending?: Partial<History>;
  /** Not yet reported at the end of a turn. */
  learned?: LearnedLesson[];
  /** How often the agent was asked to word a lesson. */
  asked?: number;
}
