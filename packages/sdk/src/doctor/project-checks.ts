import { type Diagnostic, MemError } from "@mem/core";
import { CONFIG_PATH, plural } from "@mem/core/internal";
import { createReferenceTracker } from "@mem/refs";
import { type Finding as LintFinding, lintTriggers } from "@mem/triggers/checks";
import { allMemories } from "../learn/personal.js";
import { checkOutdated } from "../memories/outdated.js";
import { openTriggers } from "../triggers.js";
import type { Workspace } from "../workspace.js";
import { type Finding, failure, listed, ok, warning } from "./finding.js";

export async function checkConfig(workspace: Workspace): Promise<Finding[]> {
  try {
    const { config, storage } = await workspace.configured();
    if (!workspace.options.config && !(await storage.read(CONFIG_PATH))) {
      return [ok(`There is no ${CONFIG_PATH}, so the defaults apply. The memory commands need \`mem init\`.`)];
    }
    if (!config.hooks.enabled) {
      return [warning("hooks_disabled", "The hooks are switched off.", `Set hooks.enabled to true in ${CONFIG_PATH}.`)];
    }
    const switches = { ...config.hooks, memories: config.flags.enableMemories };
    const off = Object.entries(switches).flatMap(([name, isOn]) => (isOn ? [] : name));
    return [ok(`${CONFIG_PATH} is valid.${off.length > 0 ? ` Switched off: ${off.join(", ")}.` : ""}`)];
  } catch (error) {
    if (!MemError.is(error)) throw error;
    return [failure(error.code, error.message, "Correct the file. Until then, hooks only advise and record nothing.")];
  }
}

export async function checkMemories(workspace: Workspace): Promise<Finding[]> {
  const configured = await workspace.configured().catch(() => undefined);
  if (!configured?.config.flags.enableMemories) return [];
  const opened = await workspace.memories();
  const { memories } = await opened.store.list();
  const { trackers, diagnostics } = await createReferenceTracker(opened).list();
  return [
    ok(`${plural(memories.length, "memory", "memories")} and ${plural(trackers.length, "reference tracker")} load.`),
    ...listed(diagnostics, failure, "Correct the tracker or restore it from git. Until then it counts no citation."),
  ];
}

export async function checkSources(workspace: Workspace): Promise<Finding[]> {
  const opened = await allMemories(workspace).catch(() => undefined);
  const stale: Diagnostic[] = [];
  for (const memory of (await opened?.store.list())?.memories ?? []) {
    const { outdated } = await checkOutdated(workspace.deps, memory);
    if (outdated) stale.push({ file: memory.path, code: "outdated_memory", message: outdated });
  }
  const fix =
    "`mem import` follows a rule file, and `mem crystallize` a note. `mem update SLUG` confirms a lesson, and `mem forget SLUG` deletes it.";
  return listed(stale, warning, fix);
}

/** The files that do not load are among the findings of the lint. */
export async function checkTriggers(workspace: Workspace): Promise<Finding[]> {
  const hasConfigFault = await workspace.configured().then(
    () => false,
    () => true,
  );
  if (hasConfigFault) return [];
  const loaded = await openTriggers(workspace).load();
  const { errors, warnings, broadTriggers } = lintTriggers(loaded);
  const findings = listed(errors.map(withCode), failure, "Correct the file, then check it with `mem triggers lint`.");
  const doubts = warnings.length + broadTriggers.length;
  if (doubts > 0)
    findings.push(
      warning("lint_warnings", `The patterns have ${plural(doubts, "warning")}.`, "Run `mem triggers lint`."),
    );
  if (loaded.memories.length === 0) {
    const fix = "Run `mem init` to see what can be taken in, or save a rule with `mem remember --when`.";
    return [...findings, warning("no_triggers", "No memory has a trigger, so only search can bring one up.", fix)];
  }
  const count = plural(loaded.memories.length, "memory has", "memories have");
  const stores = loaded.stores.map(({ kind }) => kind).join(", ");
  return [ok(`${count} triggers.${stores && ` Stores: ${stores}.`}`), ...findings];
}

function withCode({ rule, ...rest }: LintFinding): LintFinding & { code: string } {
  return { ...rest, rule, code: rule };
}
