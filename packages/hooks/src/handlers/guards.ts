import { relative, resolve, sep } from "node:path";
import { MemError } from "@mem/core";
import type { GuardCall, Guards } from "@mem/router";
import type { HookDecision, HookEvent } from "../hook-event.js";
import { textOf } from "../json-values.js";
import type { EventContext } from "../loop/event-context.js";
import { actionOf } from "../loop/steps.js";
import { plainLine } from "../plain-line.js";
import { openGuards } from "./open-skills.js";

const LONGEST_REPORT = 1500;
/** Inside the time that `mem install` gives a hook at the end of a turn. */
const RESULT_TIMEOUT_MS = 100_000;

/** Whether a skill may start. */
export function checkStart(context: EventContext, skill: string): Promise<HookDecision> {
  return objection(context, { skill, stage: "pre_check" }, "must not start yet");
}

/** Whether a running skill may make this call. */
export function checkAction(context: EventContext, skill: string, event: HookEvent): Promise<HookDecision> {
  const { command, file } = actionOf(event, context.project.root);
  const { root } = context.project;
  const input = event.tool_input ?? {};
  const located = (path: string): string =>
    root === "" ? path : relative(root, resolve(root, event.cwd ?? "", path)).replaceAll(sep, "/") || ".";
  const path = file && textOf(input.file_path ?? input.notebook_path);
  const cwd = located(textOf(input.workdir ?? input.cwd ?? input.dir_path) ?? ".");
  const action = {
    command,
    files: path ? [located(path)] : undefined,
    cwd,
    isPowerShell: event.tool_name === "PowerShell",
  };
  return objection(context, { skill, stage: "verify_action", action }, "must not do this");
}

/** What a finished skill left undone. */
export function checkResult(context: EventContext, skill: string): Promise<HookDecision> {
  return objection(context, { skill, stage: "post_verify", timeoutMs: RESULT_TIMEOUT_MS }, "is not finished");
}

export async function verifiesActions(context: EventContext, skill: string): Promise<boolean> {
  const guards = (await activeGuards(context)?.list(skill)) ?? [];
  return guards.some(({ stage, approved }) => stage === "verify_action" && approved);
}

function activeGuards(context: EventContext): Guards | undefined {
  return context.config.hooks.guards ? openGuards(context) : undefined;
}

async function objection(context: EventContext, check: GuardCall, verdict: string): Promise<HookDecision> {
  const result = await activeGuards(context)?.run(check);
  const report = plainLine([...(result?.messages ?? []), ...(result?.suggestions ?? [])].join(" "), LONGEST_REPORT);
  if (result?.status === "error") {
    throw new MemError("guard_failed", `The ${check.stage} guard of ${check.skill} could not run. ${report}`);
  }
  const skill = plainLine(check.skill, 80);
  if (result?.status === "block")
    return {
      block: `[mem] The skill ${skill} ${verdict}. Its guard, which the user approved, says: ${report} If that seems wrong, ask the user.`,
    };
  return result?.status === "warn" ? { text: `[mem] A guard of the skill ${skill} warns: ${report}` } : {};
}
