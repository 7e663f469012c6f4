import { plural } from "@mem/core/internal";
import type { LearningOverview } from "@mem/sdk/internal";
import { type Content, type Html, html } from "./html.js";
import { badge, card, count, dayLabel, empty, legend, list, row, section } from "./parts.js";

/** Pixels from the top of the chart. */
const PLOT = { top: 12, bottom: 132, labels: 152, height: 158 };
const DATE_LABELS = 4;

export function learningSection({ timeline, lessons, waiting }: LearningOverview): Html {
  if (timeline.length + lessons.total + waiting === 0) {
    const advice = html`<code>mem learn</code> finds repeated mistakes in your past conversations.`;
    return section("learning", "Learning", card("Nothing learned yet", empty(advice), { shape: "wide" }));
  }
  const aside = legend({ bad: "repeated", faint: "first time" });
  const chart = timeline.length > 0 && card("Mistakes by week", repeatChart(timeline), { aside, shape: "wide" });
  const body = list(lessons, lessonRow, { none: "No lesson is in use yet.", command: "mem review" });
  const inbox = waiting > 0 && badge("warn", `${count(waiting)} waiting for you`);
  return section("learning", "Learning", [chart, card("What each lesson did", body, { aside: inbox, shape: "wide" })]);
}

function lessonRow(lesson: LearningOverview["lessons"]["items"][number]): Html {
  const { title, kind, conversations, told, repeatsSince, retired } = lesson;
  const detail = `From ${plural(conversations, "conversation")}. Told to an agent ${plural(told, "time")}.`;
  let verdict: Content = false;
  if (retired) verdict = badge("faint", "retired");
  else if (repeatsSince > 0) verdict = badge("bad", `${plural(repeatsSince, "repeat")} since`);
  else if (kind === "mistake" && told > 0) verdict = badge("good", "no repeat since");
  return row(title, detail, verdict);
}

function repeatChart(timeline: LearningOverview["timeline"]): Html {
  const { top, bottom } = PLOT;
  const most = Math.max(1, ...timeline.map(({ first, repeats }) => first + repeats));
  const heightOf = (value: number): number => ((bottom - top) * value) / most;
  const width = Math.min(60 / timeline.length, 6);
  const step = Math.ceil(timeline.length / DATE_LABELS);
  const weeks = timeline.map(({ week, first, repeats }, index) => {
    const x = (100 * (index + 0.5)) / timeline.length;
    const column = (tone: string, base: number, value: number): Html =>
      html`<rect class="${tone}" x="${x - width / 2}%" y="${bottom - heightOf(base + value)}" width="${width}%" height="${heightOf(value)}"/>`;
    const isLabelled = (timeline.length - 1 - index) % step === 0;
    return html`<g><title>Week of ${dayLabel(week)}: ${count(repeats)} repeated, ${count(first)} for the first time</title>
      ${column("bad", 0, repeats)}${column("faint", repeats, first)}</g>
      ${isLabelled && html`<text x="${x}%" y="${PLOT.labels}" text-anchor="middle">${dayLabel(week)}</text>`}`;
  });
  const grid = [0, most].map(
    (value) => html`<line x2="100%" y1="${bottom - heightOf(value)}" y2="${bottom - heightOf(value)}"/>
      <text x="-8" y="${bottom - heightOf(value) + 4}" text-anchor="end">${count(value)}</text>`,
  );
  const summary = `Repeated mistakes by week: ${timeline.map(({ repeats }) => repeats).join(", ")}`;
  return html`<div class="plot"><svg width="100%" height="${PLOT.height}" role="img" aria-label="${summary}">${grid}${weeks}</svg></div>`;
}
