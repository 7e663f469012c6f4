// Charts are placed in percent, so they fill any width while their labels keep their size.
import { DAY_MS, percent } from "@mem/core/internal";
import type { OutcomeStatus, WeekTally } from "@mem/router";
import { type Content, type Html, html } from "./html.js";
import { count, dayLabel, type Tone } from "./parts.js";

const WEEK_MS = 7 * DAY_MS;
/** Pixels from the top of the weekly chart. */
const PLOT = { top: 12, bottom: 162, runsBottom: 224, runsHeight: 40, labels: 244, height: 250 };
const DATE_LABELS = 4;

/** A labelled bar whose parts lie end to end, on a scale on which `most` fills the width. */
export function bar(label: Content, value: Content, parts: readonly [Tone, number][], most: number): Html {
  let x = 0;
  const rectangles = parts.map(([tone, size]) => {
    const width = size && Math.max(0.5, (100 * size) / most);
    x += width;
    return width > 0 && html`<rect class="${tone}" x="${x - width}%" width="${width}%" height="8"/>`;
  });
  return html`<div class="row"><p>${label}</p><p class="value">${value}</p></div>
    <svg class="bar" width="100%" height="8" aria-hidden="true">${rectangles}</svg>`;
}

/** One mark for each run. Height tells them apart as well as colour. */
export function outcomeStrip(outcomes: readonly OutcomeStatus[]): Html {
  const marks = outcomes.map((outcome, i) => {
    const [tone, height] = outcome === "success" ? ["good", 18] : outcome === "partial" ? ["warn", 12] : ["bad", 6];
    const x = 9 * (10 - outcomes.length + i);
    return html`<rect class="${tone}" x="${x}" y="${18 - height}" width="6" height="${height}" rx="1.5"/>`;
  });
  const label = `Latest runs: ${outcomes.join(", ")}`;
  return html`<svg width="87" height="18" role="img" aria-label="${label}">${marks}</svg>`;
}

/** The share of successes in each week as a line, above a column for its number of runs. */
export function weeklyChart(timeline: readonly WeekTally[]): Html {
  const { top, bottom, runsBottom, runsHeight } = PLOT;
  const start = Date.parse(timeline[0]?.week ?? "");
  const slotOf = (week: string): number => Math.round((Date.parse(week) - start) / WEEK_MS);
  const slots = slotOf(timeline.at(-1)?.week ?? "") + 1;
  const xOf = (slot: number): number => (100 * (slot + 0.5)) / slots;
  const yOf = (rate: number): number => bottom - rate * (bottom - top);
  const mostRuns = Math.max(...timeline.map(({ totalUses }) => totalUses));
  const points = timeline.map((tally) => ({ ...tally, x: xOf(slotOf(tally.week)), y: yOf(tally.successRate) }));

  const grid = [0, 0.5, 1].map(
    (rate) => html`<line x2="100%" y1="${yOf(rate)}" y2="${yOf(rate)}"/>
      <text x="-8" y="${yOf(rate) + 4}" text-anchor="end">${percent(rate)}</text>`,
  );
  const line = points.map(({ x, y }) => html`${x},${y} `);
  const width = Math.min(60 / slots, 6);
  const weeks = points.map(({ x, y, week, success, totalUses }) => {
    const height = Math.max(2, (runsHeight * totalUses) / mostRuns);
    return html`<g><title>Week of ${dayLabel(week)}: ${count(success)} of ${count(totalUses)} succeeded</title>
      <rect class="faint" x="${x - width / 2}%" y="${runsBottom - height}" width="${width}%" height="${height}" rx="2"/>
      <circle cx="${x}%" cy="${y}" r="3.5"/></g>`;
  });
  const step = Math.ceil(slots / DATE_LABELS);
  const dates = Array.from({ length: Math.ceil(slots / step) }, (_, i) => slots - 1 - i * step).map((slot) => {
    const label = dayLabel(new Date(start + slot * WEEK_MS).toISOString());
    return html`<text x="${xOf(slot)}%" y="${PLOT.labels}" text-anchor="middle">${label}</text>`;
  });
  const rates = [points[0], points.at(-1)].map((point) => percent(point?.successRate ?? 0));
  const summary = `Success by week, from ${rates[0]} in the first to ${rates[1]} in the latest`;

  return html`<div class="plot"><svg width="100%" height="${PLOT.height}" role="img" aria-label="${summary}">
    ${grid}<text x="-8" y="${runsBottom - runsHeight + 9}" text-anchor="end">${count(mostRuns)}</text>
    <line x2="100%" y1="${runsBottom}" y2="${runsBottom}"/><text x="-8" y="${runsBottom}" text-anchor="end">0</text>
    <svg viewBox="0 0 100 ${PLOT.height}" preserveAspectRatio="none">
      <polygon points="${points[0]?.x},${bottom} ${line}${points.at(-1)?.x},${bottom}"/><polyline points="${line}"/>
    </svg>${weeks}${dates}</svg></div>`;
}
