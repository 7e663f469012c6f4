import { plural } from "@mem/core/internal";
import type { Imported, ImportedRule } from "@mem/sdk";
import { SEEN_RULES_PATH } from "@mem/sdk/internal";
import { toSnakeCase } from "../../snake-case.js";
import { summarizeChanges } from "../../terminal/output.js";
import { bold, dim, yellow } from "../../terminal/style.js";

export type Outcome = "applied" | "planned" | "asking" | "needs_user_input";

const MOST_SHOWN = 20;
const NO_FILES = "No rule file was found. Name a Markdown list of lessons: `mem import PATH`.";

export function importedJson({ rules, changes, ...rest }: Imported): object {
  return { ...(toSnakeCase(rest) as object), changes: summarizeChanges(changes) };
}

/** `wasShown`: the user has just seen the plan, so only the summary is new. */
export function formatImported(imported: Imported, outcome: Outcome, wasShown = false): string {
  const { files, memories, removed, rejected } = imported;
  if (files.length + removed.length + rejected.length === 0)
    return imported.diagnostics.length > 0 ? "No rule file could be read." : NO_FILES;
  const news = memories.filter(({ status }) => status === "created" || status === "updated");
  const gone = removed.filter(({ merged, blocked }) => !merged || blocked);
  const lists = {
    "With a trigger": news.filter(({ firesOn }) => firesOn.length > 0).map(formatRule),
    "Their rules are gone": gone.map(
      ({ title, archived, blocked }) =>
        `${title}${archived ? dim(" (archived, since you had changed it)") : ""}${blocked ? yellow(" It no longer blocks.") : ""}`,
    ),
    "The rule changed, but what you edited or set to block stays as it was": memories.flatMap(({ slug, kept }) =>
      kept.length > 0 ? `${slug}: check its ${kept.join(" and ")}` : [],
    ),
    "Conditions that were not used": rejected.map(
      ({ entry, file, from, reason }) => `Entry ${entry}${file ? ` (${file}:${from ?? "?"})` : ""}: ${reason}`,
    ),
  };
  const sections = Object.entries(wasShown ? {} : lists)
    .filter(([, items]) => items.length > 0)
    .map(([heading, items]) => {
      const more = items.length > MOST_SHOWN ? [dim(`and ${items.length - MOST_SHOWN} more; --json lists them`)] : [];
      return [bold(heading), ...items.slice(0, MOST_SHOWN), ...more].join("\n  ");
    });
  return [...sections, summarize(imported, outcome)].join("\n\n");
}

function formatRule({ title, source, firesOn, suggestsBlock }: ImportedRule): string {
  const facts = dim(`${source.file}:${source.from} · fires on ${firesOn.join("; ")}`);
  return `${title}\n    ${facts}${suggestsBlock ? yellow(" · could block") : ""}`;
}

function summarize({ files, memories, removed, forgotten, leftForAgent }: Imported, outcome: Outcome): string {
  const count = (test: (rule: ImportedRule) => boolean): number => memories.filter(test).length;
  const having = (status: ImportedRule["status"]): number => count((rule) => rule.status === status);
  const counts = {
    new: having("created"),
    updated: having("updated"),
    moved: having("moved"),
    "merged into others": removed.filter(({ merged }) => merged).length,
    removed: removed.filter(({ merged }) => !merged).length,
  };
  const changed = Object.entries(counts).flatMap(([what, number]) => (number > 0 ? `${number} ${what}` : []));
  const firing = count(({ firesOn }) => firesOn.length > 0);
  const personal = count((rule) => rule.personal);
  const blockers = memories.filter(({ suggestsBlock }) => suggestsBlock);
  const lines = [
    `${plural(memories.length, "rule")} in ${plural(files.length, "file")}: ${changed.join(", ") || "nothing has changed"}.`,
    memories.length > 0 && `With a trigger: ${firing}. Found by search only: ${memories.length - firing}.`,
    personal > 0 && `From your own files, and kept outside the repository: ${personal}.`,
    forgotten > 0 && `Left out, as their memories were deleted: ${forgotten}. ${SEEN_RULES_PATH} lists what was seen.`,
    leftForAgent > 0 &&
      `Left for your agent: ${leftForAgent}. It writes their triggers with \`mem import --ask claude\` (or codex, gemini).`,
    outcome === "applied" &&
      blockers.length > 0 &&
      `${plural(blockers.length, "rule")} could refuse the call instead of advising, as in \`mem update ${blockers[0]?.slug} --block\`.`,
    outcome === "planned" && "Nothing was written.",
    outcome === "needs_user_input" &&
      "Nothing was written: there is no terminal to ask on. Add --yolo to save, or --dry-run only to look.",
  ];
  return lines.filter(Boolean).join("\n");
}
