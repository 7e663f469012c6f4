import { oneLine, percent, plural, shorten } from "@mem/core/internal";
import type { GlobalHealth, SearchResult } from "@mem/global";
import { table, wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, cyan, dim } from "../../terminal/style.js";

const MOST_SKILLS = 10;

export function formatResults(results: readonly SearchResult[]): string {
  if (results.length === 0) return "Nothing matches. Try other words, or run `mem global sync` to take in new notes.";
  const entries = results.map(({ project, type, title, description, file }, i) => {
    const lead = `${i + 1}. `;
    const indent = " ".repeat(lead.length);
    const summary = description === title ? [] : [wrap(indent + shortCell(description, 300), columns())];
    const heading = `${lead}${bold(shortCell(title, 200))}  ${cyan(project)} ${dim(shortCell(type, 40))}`;
    return [heading, ...summary, indent + dim(file)].join("\n");
  });
  return entries.join("\n\n");
}

export function formatHealth({ projects, types, skills }: GlobalHealth): string {
  if (projects.length === 0) return "No projects yet. Run `mem global sync` in one.";
  const known = projects.map(({ project, notes, memories, runs, successRate, lastUpdated }) => [
    project,
    ...[notes, memories, runs].map(String),
    percentOrDash(successRate),
    lastUpdated?.slice(0, 10) ?? "-",
  ]);
  const used = skills
    .slice(0, MOST_SKILLS)
    .map(({ skill, totalUses, projects, successRate, recentSuccessRate, avgTokens }) => [
      skill,
      ...[totalUses, projects].map(String),
      ...[successRate, recentSuccessRate].map(percent),
      avgTokens?.toFixed(0) ?? "-",
    ]);
  const more = skills.length > MOST_SKILLS ? `\n${dim(`and ${skills.length - MOST_SKILLS} more: add --json`)}` : "";
  const risks = skills
    .filter(({ atRisk }) => atRisk)
    .map(({ skill, totalUses, successRate, recentSuccessRate }) => {
      const runs = Math.min(totalUses, 10);
      const overall = totalUses > runs ? `, and succeeds in ${percentOrDash(successRate)} overall` : "";
      return `${skill}: fell short in ${Math.round(runs * (1 - recentSuccessRate))} of the last ${plural(runs, "run")}${overall}`;
    });
  const sections = {
    Projects: table(known, ["project", "notes", "memories", "runs", "success", "updated"]),
    "Learnings by type": wrap(types.map(({ type, count }) => `${count} ${type}`).join(", "), columns()),
    Skills:
      used.length > 0
        ? table(used, ["skill", "runs", "projects", "success", "last 10", "avg tokens"]) + more
        : "No runs yet. `mem log` records one.",
    "Risk watch": risks.join("\n"),
  };
  const shown = Object.entries(sections).filter(([, text]) => text !== "");
  return shown.map(([heading, text]) => `${bold(heading)}\n${text}`).join("\n\n");
}

/** One line of at most `length` characters. */
export function shortCell(text: string, length: number): string {
  return shorten(oneLine(text), length);
}

function percentOrDash(rate: number | undefined): string {
  return rate === undefined ? "-" : percent(rate);
}
