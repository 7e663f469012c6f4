import { PRESETS } from "../patterns/presets.js";
import type { View } from "../patterns/search.js";
import { canBlock, type Enforcement, isExpired, isForAgent } from "../trigger-memory.js";
import { listensTo } from "../when/conditions.js";
import { judgeWhen } from "../when/judge-when.js";
import { type CallHit, hitsIn, openVetoes } from "./judge-commands.js";
import type { Hit, Rule, Trial } from "./rule.js";
import { stringsIn, type Target } from "./tool-call.js";
import type { Matched, Outcome, Reason } from "./types.js";

/** Runs one memory's checks on one event. The first failure is the reason. A block that cannot be checked fires. */
export function judge(rule: Rule, trial: Trial): Outcome {
  const slowBefore = trial.slow.length;
  const outcome = check(rule, trial);
  const { event, targets } = trial.eventText;
  if (!outcome.reason?.startsWith("no-") || event !== "PreToolUse" || !canBlock(rule.memory)) return outcome;
  const open = trial.slow.slice(slowBefore).find(({ isAnswered }) => !isAnswered);
  if (open) return { matched: { unchecked: `the pattern "${open.pattern.slice(0, 200)}" is too slow for this call` } };
  const namesCommands = ({ tools }: Target): boolean =>
    rule.conditions.some(({ runs }) => runs.length > 0) ||
    rule.memory.triggerPretool.some((spec) => ["*", ...tools].includes(rule.spec(spec).tool));
  const isUnread = targets.some((target) => target.shell && namesCommands(target) && !target.shell.read().isWhole);
  return isUnread ? { matched: { unchecked: "the command line is too long or too deeply nested to read" } } : outcome;
}

function check(rule: Rule, trial: Trial): Outcome {
  const { memory } = rule;
  const { event } = trial.eventText;
  const matched: Matched = {};
  const conditions = rule.conditions.filter((condition) => listensTo(condition, event));
  const hasPatterns = memory.events.includes(event);
  if (!hasPatterns && conditions.length === 0) return { reason: "events-exclude", matched };
  if (memory.disabled) return { reason: "disabled", matched };
  if (isExpired(memory, trial.now)) return { reason: "expired", matched };
  if (!isForAgent(memory, trial.eventText.payload.agent_type)) return { reason: "other-agent", matched };
  const named = conditions.length > 0 && judgeWhen(rule, conditions, trial);
  if (named && (!named.reason || !hasPatterns)) return named;
  if (event === "SessionStart") return { reason: memory.triggerSession ? undefined : "no-session-trigger", matched };
  if (event === "UserPromptSubmit") return { reason: checkPrompt(rule, trial, matched), matched };
  if (event === "Stop") return { reason: checkStop(rule, trial, matched), matched };
  return judgeCall(rule, trial);
}

/** A call fires if any of its targets does. Otherwise the reason is that of a target that a spec did hit. */
export function judgeCall(rule: Rule, trial: Trial): Outcome {
  let nearest: Outcome = { reason: "no-pretool-match", matched: {} };
  for (const target of trial.eventText.targets) {
    const matched: Matched = {};
    const reason = checkTarget(rule, trial, target, matched);
    if (!reason) return { matched };
    if (reason !== "no-pretool-match") nearest = { reason, matched };
  }
  return nearest;
}

/** What a firing memory does to this event. It notes an override in `matched`. */
export function enforcementOf({ memory }: Rule, { eventText }: Trial, matched: Matched): Enforcement {
  if (eventText.event !== "PreToolUse") return "advise";
  if (memory.enforce !== "block") return memory.enforce;
  if (!canBlock(memory)) return "advise";
  const marker = `synapsys:override=${memory.name}`;
  for (const text of stringsIn(eventText.payload.tool_input)) {
    for (const after of text.split(marker).slice(1)) {
      const reason = /^\s+reason=\\?"([^"]*?)\\?"/.exec(after)?.[1]?.trim() ?? "";
      if (reason.length < 10) continue;
      matched.overrideReason = reason;
      return "advise";
    }
  }
  return "block";
}

function checkPrompt(rule: Rule, trial: Trial, matched: Matched): Reason | undefined {
  const { triggerPrompt, excludePrompt, excludePreset } = rule.memory;
  const views = [{ text: trial.eventText.text }];
  const hit = triggerPrompt && rule.find(trial, triggerPrompt, "message", views);
  if (!hit) return "no-prompt-match";
  matched.promptToken = hit.token;
  matched.promptSubstring = hit.text;
  if (isNegated(rule, trial, views, matched)) return "negative-excludes";
  for (const pattern of [excludePrompt, ...excludePreset.map((name) => PRESETS.get(name))]) {
    if (!pattern || !rule.find(trial, pattern, "message", views)) continue;
    matched.excludedPattern = pattern;
    return "exclude-matched";
  }
  return undefined;
}

function checkStop(rule: Rule, trial: Trial, matched: Matched): Reason | undefined {
  const { triggerStopResponse } = rule.memory;
  const views = [{ text: trial.eventText.text }];
  if (triggerStopResponse) {
    const hit = rule.find(trial, triggerStopResponse, "message", views);
    if (!hit) return "no-stop-response-match";
    matched.stopResponseSubstring = hit.text;
  }
  return isNegated(rule, trial, views, matched) ? "negative-excludes" : undefined;
}

function checkTarget(rule: Rule, trial: Trial, target: Target, matched: Matched): Reason | undefined {
  const { memory } = rule;
  const before = trial.eventText.event === "PreToolUse";
  const skipPrinted = !(memory.matchPrinted ?? memory.enforce !== "block");
  const needsHit = before || memory.triggerPretool.length > 0;
  const hits: Iterable<CallHit> = needsHit ? hitsIn(rule, trial, target, skipPrinted) : [{}];
  const vetoOf = openVetoes(rule, trial, target);
  let reason: Reason | undefined;
  for (const { hit, command } of hits) {
    if (hit) noteHit(matched, hit);
    const unmet = !reason && (before ? checkWritten(rule, trial, target, matched) : checkResult(rule, trial, matched));
    if (unmet) return unmet;
    const veto = vetoOf(command);
    delete matched.negativePattern;
    delete matched.excludedPattern;
    if (!veto) return undefined;
    Object.assign(matched, veto);
    reason = veto.negativePattern ? "negative-excludes" : "exclude-matched";
  }
  if (reason) return reason;
  const [printed] = skipPrinted && trial.explains ? hitsIn(rule, trial, target, false) : [];
  if (!printed?.hit || !isOnlyPrinted(rule, trial, target)) return "no-pretool-match";
  noteHit(matched, printed.hit);
  return "printed-text";
}

/** Whether the match lies in text that is only printed. The other way to miss is a match across two commands. */
function isOnlyPrinted(rule: Rule, trial: Trial, target: Target): boolean {
  return !rule.findSpec(trial, rule.memory.triggerPretool, target, true);
}

function noteHit(matched: Matched, { pattern, text }: Hit): void {
  matched.pretoolPattern = pattern;
  if (text !== "") matched.pretoolSubstring = text;
}

function checkWritten(rule: Rule, trial: Trial, { written }: Target, matched: Matched): Reason | undefined {
  const { triggerPretoolContent, triggerPretoolContentNot } = rule.memory;
  if (triggerPretoolContent.length === 0) return undefined;
  const views = written === undefined ? [] : [{ text: written }];
  const hit = rule.findContent(trial, triggerPretoolContent, views);
  if (!hit) return "no-content-match";
  matched.contentPattern = hit.pattern;
  matched.contentSubstring = hit.text;
  const veto = rule.findContent(trial, triggerPretoolContentNot, views);
  if (veto) matched.negativePattern = veto.pattern;
  return veto && "negative-excludes";
}

function checkResult(rule: Rule, trial: Trial, matched: Matched): Reason | undefined {
  const { triggerPosttoolContent, triggerPosttoolContentNot, triggerPosttoolExit: wanted } = rule.memory;
  if (triggerPosttoolContent.length > 0) {
    const { output } = trial.eventText;
    const hit = rule.findContent(trial, triggerPosttoolContent, output);
    if (!hit) return "no-content-match";
    matched.posttoolContentPattern = hit.pattern;
    matched.posttoolContentSubstring = hit.text;
    const veto = rule.findContent(trial, triggerPosttoolContentNot, output);
    if (veto) matched.negativePattern = veto.pattern;
    if (veto) return "negative-excludes";
  }
  if (wanted === undefined) return undefined;
  const code = trial.eventText.exitCode;
  if (code === undefined) return "no-exit-match";
  matched.posttoolExit = code;
  return (wanted === "nonzero" ? code !== 0 : code === (wanted === "zero" ? 0 : Number(wanted)))
    ? undefined
    : "no-exit-match";
}

function isNegated(rule: Rule, trial: Trial, views: readonly View[], matched: Matched): boolean {
  const { triggerNegative } = rule.memory;
  if (!triggerNegative || !rule.find(trial, triggerNegative, "message", views)) return false;
  matched.negativePattern = triggerNegative;
  return true;
}
