import type { TriggerOverview } from "@mem/sdk/internal";
import { bar } from "./charts.js";
import { type Html, html } from "./html.js";
import { card, count, dayLabel, empty, legend, list, row, section } from "./parts.js";

export function triggerSection(triggers: TriggerOverview): Html {
  if (triggers.loaded + triggers.busiest.total > 0) {
    return section("triggers", "Triggers", [busiest(triggers), silent(triggers), overrides(triggers)]);
  }
  const advice = html`A trigger delivers a lesson at the prompt or tool call that needs it. Start with <code>mem triggers init</code> or <code>mem crystallize</code>.`;
  return section("triggers", "Triggers", card("No triggers yet", empty(advice), { shape: "wide" }));
}

function busiest({ busiest }: TriggerOverview): Html {
  const most = Math.max(...busiest.items.map(({ fired, blocked, overridden }) => fired + blocked + overridden));
  const body = list(
    busiest,
    ({ name, fired, blocked, overridden }) => {
      const counts = Object.entries({ advised: fired, blocked, overridden }).filter(([, times]) => times > 0);
      const value = counts.map(
        ([what, times]) => html` <span class="count">${count(times)} <small>${what}</small></span>`,
      );
      return bar(
        name,
        value,
        [
          ["accent", fired],
          ["bad", blocked],
          ["warn", overridden],
        ],
        most,
      );
    },
    { kind: "bars", none: html`None has fired here yet. <code>mem doctor</code> checks that the hooks are installed.` },
  );
  const aside = busiest.total > 0 && legend({ accent: "advised", bad: "blocked", warn: "overridden" });
  return card("Fired on this machine", body, { aside, shape: "wide" });
}

function silent({ silent }: TriggerOverview): Html {
  const options = { kind: "chips", none: "Every trigger has fired.", command: "mem triggers list" } as const;
  return card(
    "Never fired",
    list(silent, (name) => html`${name}`, options),
  );
}

function overrides({ overrides }: TriggerOverview): Html {
  const body = list(overrides, ({ name, reason, day }) => row(name, reason, html`<small>${dayLabel(day)}</small>`), {
    none: "No agent has gone past a block.",
  });
  return card("Overridden blocks", body);
}
