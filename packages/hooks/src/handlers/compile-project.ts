import type { Diagnostic } from "@mem/core";
import { HOME_SKILL_FOLDERS, SKILL_FOLDERS } from "@mem/core/internal";
import { PLUGIN_FOLDERS, projectSkillFolders } from "@mem/router/internal";
import type { TriggerStore } from "@mem/triggers";
import { type RestoredMatcher, updateMatcher } from "@mem/triggers/internal";
import type { LastGoodRules, ProjectFacts } from "../loop/cache-file.js";
import type { Dependencies } from "../loop/event-context.js";
import type { StoredRule } from "../loop/stored-rule.js";
import type { Warning } from "../loop/warn-user.js";
import { type HookFault, toFault } from "../state/faults.js";
import { findBrokenBlocks } from "./broken-blocks.js";
import { awaitsTools, compileRules } from "./compile-rules.js";
import { listActing, PERSONAL_LESSONS } from "./open-memories.js";
import type { Settings } from "./read-config.js";

interface Sources {
  stores: readonly TriggerStore[];
  settings: Settings;
  /** Why some stores could not be looked for. */
  outages: readonly HookFault[];
  fallback: LastGoodRules | undefined;
  /** What this build last compiled under this config. */
  compiled: RestoredMatcher | undefined;
}

/** Read errors, which can go away without the file changing. */
const READ_FAILURE = /^(?:storage_|unreadable_file$)/;
const MOST_FAULTS = 5;

export async function compileProject(
  deps: Dependencies,
  { stores, settings, outages, fallback, compiled }: Sources,
): Promise<ProjectFacts & { matcher: Uint8Array; isComplete: boolean }> {
  const { config } = settings;
  const isOn = config.hooks.enabled && config.hooks.triggers;
  const down = [...outages, ...(settings.isOutage && settings.fault ? [settings.fault] : [])];
  const loaded = isOn
    ? await listActing({ ...deps, config }, stores).catch((error) => void down.push(toFault(error)))
    : undefined;
  const { memories = [], watches = [], diagnostics = [] } = loaded ?? {};
  const failures = diagnostics.filter(({ code }) => READ_FAILURE.test(code));
  const isComplete = down.length === 0 && failures.length === 0;
  const { entries, rules } = compileRules(memories, diagnostics, isComplete ? compiled : undefined);
  const isHidden = ({ path }: StoredRule): boolean =>
    down.length > 0 || failures.some(({ file }) => !file.endsWith(".md") || path.endsWith(file));
  const kept = isOn && !isComplete && fallback ? missingFrom(rules, fallback).filter(isHidden) : [];

  const unread = [...down, ...failures.map(asFault)].slice(0, MOST_FAULTS);
  const links = diagnostics
    .filter(({ code }) => code === "invalid_path")
    .slice(0, MOST_FAULTS)
    .map(asFault);
  const broken = (await findBrokenBlocks(deps, stores, rules, diagnostics)).slice(0, MOST_FAULTS).map(asFault);
  const warnings: Warning[] = [
    ...unread
      .filter(({ message }) => !message.startsWith(PERSONAL_LESSONS))
      .slice(0, 1)
      .map((fault) => ({ ...fault, kind: fallback ? ("stale" as const) : ("lapse" as const) })),
    ...[...links, ...broken].map((fault) => ({ ...fault, kind: "lapse" as const })),
  ];
  const mistakes = settings.fault && !settings.isOutage ? [settings.fault] : [];
  return {
    config,
    watches,
    skillFolders: {
      project: [...projectSkillFolders(config), SKILL_FOLDERS.draft],
      home: [...HOME_SKILL_FOLDERS, ...PLUGIN_FOLDERS],
    },
    awaitsTools: [...rules, ...kept].some(awaitsTools),
    faults: [...unread, ...links, ...mistakes],
    warnings: [
      ...mistakes.map((fault) => ({ ...fault, kind: "config" as const })),
      ...(isOn && config.hooks.blocking ? warnings : []),
    ],
    matcher: updateMatcher([...entries, ...kept.map((rule) => ({ rule }))], compiled),
    isComplete,
  };
}

function missingFrom(rules: readonly StoredRule[], { matcher }: LastGoodRules): StoredRule[] {
  const paths = new Set(rules.map(({ path }) => path));
  return Array.from({ length: matcher.count }, (_, place) => matcher.memoryAt(place)).filter(
    ({ path }) => !paths.has(path),
  );
}

function asFault({ file, line, code, message }: Diagnostic): HookFault {
  return { code, message: toFault(`${file}${line === undefined ? "" : `:${line}`}: ${message}`).message };
}
