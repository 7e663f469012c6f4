import { createHash } from "node:crypto";
import { percent } from "@mem/core/internal";
import { type ReportData, top } from "@mem/sdk/internal";
import { type Content, Html, html } from "./html.js";
import { learningSection } from "./learning-section.js";
import { memorySection } from "./memory-section.js";
import { card, count, dayLabel, list, row, runs, section } from "./parts.js";
import { skillSection } from "./skill-section.js";
import { STYLES } from "./styles.js";
import { triggerSection } from "./trigger-section.js";

/** Marks a file as ours to replace. */
export const GENERATOR = '<meta name="generator" content="mem report">';

/** The whole page. Its policy allows its one style sheet, and no script or request. */
export function renderPage(data: ReportData): string {
  const { project, generatedAt } = data;
  const styleHash = createHash("sha256").update(STYLES).digest("base64");
  const policy = `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${new Html(policy)}">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      ${new Html(GENERATOR)}
      <title>${project} · mem report</title>
      <style>${new Html(STYLES)}</style>
    </head>
    <body>
      <header class="masthead">
        <div><p class="eyebrow">mem report</p><h1>${project}</h1></div>
        <time datetime="${generatedAt}">${dayLabel(generatedAt, true)}, ${generatedAt.slice(11, 16)} UTC</time>
      </header>
      <main>
        ${headline(data)}${memorySection(data.memories)}${learningSection(data.learning)}
        ${triggerSection(data.triggers)}${skillSection(data.skills)}
        ${problemSection(data)}
      </main>
    </body>
    </html>
  `.markup;
}

function headline({ memories, learning, triggers, skills, diagnostics }: ReportData): Html {
  const tile = (target: string, label: string, value: string, detail: string): Html =>
    html`<a class="card" href="#${target}"><span>${label}</span><strong>${value}</strong><small>${detail}</small></a>`;
  const { totalUses, successRate } = skills.overall;
  const concerns = [
    { target: "memories", what: "idle", total: memories?.idle.total ?? 0 },
    { target: "memories", what: "overlapping", total: memories?.pairs.total ?? 0 },
    { target: "learning", what: "proposed", total: learning.waiting },
    { target: "skills", what: "at risk", total: skills.risks.total },
    { target: "problems", what: "in files", total: diagnostics.length },
  ].filter(({ total }) => total > 0);
  const toReview = concerns.reduce((sum, { total }) => sum + total, 0);
  const reasons = concerns.map(({ what, total }) => `${count(total)} ${what}`).join(", ");
  return html`<nav class="tiles">
    ${tile("memories", "Active memories", count(memories?.active ?? 0), `${count(memories?.cited ?? 0)} cited by an agent`)}
    ${tile("triggers", "Triggers fired", count(triggers.fired + triggers.blocked), `${count(triggers.blocked)} blocked an action`)}
    ${tile("skills", "Skill success", totalUses > 0 ? percent(successRate) : "–", totalUses > 0 ? `of ${runs(totalUses)}` : "no runs yet")}
    ${tile(concerns[0]?.target ?? "memories", "To review", count(toReview), reasons || "nothing needs you")}
  </nav>`;
}

function problemSection({ diagnostics }: ReportData): Content {
  if (diagnostics.length === 0) return false;
  const body = list(top(diagnostics), ({ file, line, message }) => row(line ? `${file}:${line}` : file, message), {
    none: "",
    command: "mem doctor",
  });
  return section("problems", "Problems", card("Files to mend", body, { shape: "wide" }));
}
