import type { TopItems } from "@mem/sdk/internal";
import { type Content, type Html, html } from "./html.js";

/** A colour's class in the style sheet. */
export type Tone = "accent" | "faint" | "good" | "warn" | "bad";

export const count = (value: number): string => value.toLocaleString("en-US");

export const runs = (value: number): string => `${count(value)} ${value === 1 ? "run" : "runs"}`;

export function dayLabel(day: string, withYear = false): string {
  const year = withYear ? "numeric" : undefined;
  return new Date(day).toLocaleDateString("en-GB", { day: "numeric", month: "short", year, timeZone: "UTC" });
}

export function section(id: string, title: string, cards: Content): Html {
  return html`<section id="${id}"><h2>${title}</h2><div class="cards">${cards}</div></section>`;
}

export function card(
  title: string,
  body: Content,
  { aside, shape }: { aside?: Content; shape?: "wide" | "tall" } = {},
): Html {
  return html`<article class="card ${shape}"><header><h3>${title}</h3>${aside}</header>${body}</article>`;
}

export function empty(message: Content): Html {
  return html`<p class="empty"><span>${message}</span></p>`;
}

export function legend(entries: Partial<Record<Tone, string>>): Html {
  return html`<ul class="legend">${Object.entries(entries).map(([tone, label]) => html`<li><i class="${tone}"></i>${label}</li>`)}</ul>`;
}

export function badge(tone: Tone, label: string): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

export function row(title: Content, detail: Content, end?: Content): Html {
  return html`<div class="row"><div><p>${title}</p><p class="detail">${detail}</p></div>${end}</div>`;
}

/** The items, then how many were left out and the command that goes further. */
export function list<Item>(
  { total, items }: TopItems<Item>,
  show: (item: Item) => Html,
  options: { none: Content; command?: string; kind?: "ruled" | "bars" | "chips" },
): Html {
  const { none, command, kind = "ruled" } = options;
  if (total === 0) return empty(none);
  const more = total > items.length && html`<span>and ${count(total - items.length)} more</span>`;
  return html`<ul class="${kind}">${items.map((item) => html`<li>${show(item)}</li>`)}</ul>
    ${(more || command) && html`<footer>${more}${command && html`<span class="command">Run <code>${command}</code></span>`}</footer>`}`;
}
