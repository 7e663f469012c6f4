import { percent, plural } from "@mem/core/internal";
import type { SkillOverview } from "@mem/sdk/internal";
import { bar, outcomeStrip, weeklyChart } from "./charts.js";
import { type Html, html } from "./html.js";
import { badge, card, count, empty, legend, list, row, runs, section } from "./parts.js";

const TRENDS = { improving: badge("good", "improving"), declining: badge("bad", "declining"), stable: false } as const;

export function skillSection(skills: SkillOverview): Html {
  return section("skills", "Skills", [
    overTime(skills),
    skills.usage.total > 0 && usage(skills),
    risks(skills),
    drafts(skills),
  ]);
}

function overTime({ timeline }: SkillOverview): Html {
  const title = "Success over time";
  const advice = html`No run has a known outcome yet. The hooks of <code>mem install</code> log them, and so does <code>mem log</code>.`;
  if (timeline.length === 0) return card(title, empty(advice), { shape: "wide" });
  const aside = legend({ accent: "success by week", faint: "runs" });
  return card(title, weeklyChart(timeline), { aside, shape: "wide" });
}

function usage({ usage }: SkillOverview): Html {
  const body = list(
    usage,
    ({ skill, totalUses, successRate, recent, trend }) =>
      row(
        skill,
        html`${runs(totalUses)} ${TRENDS[trend.direction]}`,
        html`<div class="record">${outcomeStrip(recent)}<p class="value">${percent(successRate)}</p></div>`,
      ),
    { none: "", command: "mem health" },
  );
  const aside = legend({ good: "success", warn: "partial", bad: "failed or abandoned" });
  return card("Last ten runs, and overall success", body, { aside, shape: "tall" });
}

function risks({ risks }: SkillOverview): Html {
  const body = list(risks, ({ skill, reason }) => row(skill, reason, badge("bad", "at risk")), {
    none: "No skill is declining or failing often.",
    command: "mem reflect SKILL",
  });
  return card("Risk watch", body);
}

function drafts({ drafts }: SkillOverview): Html {
  const body = list(
    drafts,
    ({ name, description, successes, needed, needsProcedure }) => {
      const value = html`${count(successes)} <small>of ${plural(needed, "success", "successes")}</small>`;
      const progress = bar(name, value, [["accent", Math.min(successes, needed)]], needed);
      return html`${progress}<p class="detail">${needsProcedure ? "It has no steps yet." : description}</p>`;
    },
    {
      kind: "bars",
      none: "A complex task that succeeds becomes a draft, and repeating it makes a skill.",
      command: "mem skills drafts",
    },
  );
  return card("Drafts", body);
}
