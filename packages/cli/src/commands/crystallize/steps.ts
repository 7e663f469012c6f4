import { MemError } from "@mem/core";
import { lintManifest, type ManifestLint, type WriteOptions, type WriteResult } from "@mem/triggers/crystallize";
import { EXIT, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { readJsonInput } from "../../read-input.js";
import { toSnakeCase } from "../../snake-case.js";
import { formatDiscovery, formatIssues, formatStaleness, formatWrite } from "./format.js";

export async function runDiscover(context: Context): Promise<Reply> {
  const { diagnostics, ...crystallizer } = await context.mem.crystallizer();
  const discovery = await crystallizer.discover();
  return { json: { ...discovery, diagnostics }, text: formatDiscovery(discovery), diagnostics };
}

export async function runStaleness(context: Context, { store }: { store?: string }): Promise<Reply> {
  const crystallizer = await context.mem.crystallizer();
  const staleness = await crystallizer.staleness(store).catch((cause) => {
    // Exit 1 means drift here, so a missing store has to be wrong usage.
    throw MemError.is(cause, "store_missing") ? new MemError("invalid_argument", cause.message, { cause }) : cause;
  });
  return {
    json: toSnakeCase(staleness),
    text: formatStaleness(staleness),
    diagnostics: staleness.diagnostics,
    exitCode: staleness.summary.drifted + staleness.summary.orphan > 0 ? EXIT.failed : EXIT.done,
  };
}

/** Lints a manifest that is already parsed. The MCP server calls this too. */
export function runLint(manifest: unknown): Reply {
  return lintReply(lintManifest(manifest));
}

/** Bad JSON is a finding of the rule `parse`, not wrong usage. */
export async function runLintOnFile(context: Context, source: string): Promise<Reply> {
  try {
    return runLint(await readJsonInput(context, source));
  } catch (error) {
    if (!MemError.is(error, "invalid_input") || error.file === undefined) throw error;
    return lintReply({ manifest: null, warnings: [], errors: [{ rule: "parse", message: error.message }] });
  }
}

/** Writes a manifest that is already parsed. The MCP server calls this too. */
export async function runWrite(
  context: Context,
  manifest: unknown,
  { dryRun = false, ...options }: WriteOptions & { dryRun?: boolean } = {},
): Promise<Reply> {
  const { diagnostics, ...crystallizer } = await context.mem.crystallizer();
  const { writes, ...plan } = await crystallizer.planWrite(manifest, options);
  const result = dryRun
    ? { ...plan, written: writes.map(({ name, path }) => ({ name, path })) }
    : await crystallizer.apply({ ...plan, writes });
  return {
    json: { ...writeJson(result), ...(dryRun && { dry_run: true }) },
    text: formatWrite(context, result, dryRun) || "The manifest holds no memories.",
    diagnostics,
    exitCode: result.errors.length > 0 ? EXIT.failed : EXIT.done,
  };
}

export function writeJson(result: WriteResult): object {
  const { written, skipped, errors } = result;
  return { ...result, counts: { written: written.length, skipped: skipped.length, errors: errors.length } };
}

function lintReply(lint: ManifestLint): Reply {
  return { json: lint, text: formatIssues(lint), exitCode: lint.errors.length > 0 ? EXIT.failed : EXIT.done };
}
