import type { MemoryOverview } from "@mem/sdk/internal";
import { bar } from "./charts.js";
import { type Html, html } from "./html.js";
import { badge, card, count, empty, legend, list, row, section } from "./parts.js";

const NEXT_TONES = { archive: "warn", demote: "warn", review: "faint" } as const;

export function memorySection(memories: MemoryOverview | null): Html {
  if (memories?.byType.some((type) => type.count > 0)) {
    return section("memories", "Memories", [byType(memories), mostCited(memories), idle(memories), pairs(memories)]);
  }
  const advice = memories
    ? html`After <code>mem init</code>, save one with <code>mem remember</code>, or draw lessons from finished work with <code>mem extract</code>.`
    : html`Memories are off. Run <code>mem init</code>, or set <code>enableMemories</code> in the config that you have.`;
  return section("memories", "Memories", card("No memories yet", empty(advice), { shape: "wide" }));
}

function byType({ byType }: MemoryOverview): Html {
  const most = Math.max(...byType.map((type) => type.count));
  const bars = byType.map(({ type, count: all, cited }) => {
    const value = html`${all > 0 && html`<small>${count(cited)} cited of</small> `}${count(all)}`;
    return html`<li>${bar(
      type,
      value,
      [
        ["accent", cited],
        ["faint", all - cited],
      ],
      most,
    )}</li>`;
  });
  const aside = legend({ accent: "cited", faint: "never cited" });
  return card("By type", html`<ul class="bars spread">${bars}</ul>`, { aside });
}

function mostCited({ mostCited }: MemoryOverview): Html {
  const most = mostCited.items[0]?.references ?? 0;
  const body = list(
    mostCited,
    ({ title, type, references }) =>
      bar(
        html`<span class="title">${title}</span> <small>${type}</small>`,
        count(references),
        [["accent", references]],
        most,
      ),
    {
      kind: "bars",
      none: html`No agent has cited a memory yet. The hooks of <code>mem install</code> count each citation.`,
    },
  );
  return card("Most cited", body);
}

function idle({ idle }: MemoryOverview): Html {
  const body = list(idle, ({ title, reason, next }) => row(title, reason, badge(NEXT_TONES[next], next)), {
    none: "No memory is due to be demoted or archived.",
    command: "mem sleep",
  });
  return card("Idle", body);
}

function pairs({ pairs }: MemoryOverview): Html {
  const body = list(
    pairs,
    ({ relation, titles, reason }) =>
      row(
        titles.map((title) => html`<span class="side">${title}</span>`),
        reason,
        relation === "conflict" ? badge("bad", "conflict") : badge("faint", "alike"),
      ),
    { none: "No two memories were found to contradict or repeat each other.", command: "mem sleep --dry-run" },
  );
  return card("In conflict", body);
}
