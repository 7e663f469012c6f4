import { createHash } from "node:crypto";
import { type Config, maskSecrets } from "@mem/core";
import type { Insight } from "../insights/insight.js";
import { withoutMask } from "../work-item/mask-files.js";

/** A lesson from any of the three sources: the built-in finder, the calling agent or a model. */
export interface Draft extends Insight {
  id: string;
}

export function toDraft(insight: Insight & { id?: string }, source: string, config: Config): Draft {
  const evidence = insight.evidence.map(withoutMask);
  const identity = [source, insight.title, evidence[0]?.quote].join("\n");
  return {
    ...insight,
    id: insight.id ?? createHash("sha256").update(identity).digest("hex").slice(0, 8),
    type: allowedType(insight.type, config),
    rationale: maskSecrets(insight.rationale),
    evidence,
  };
}

/** A config may leave types out. The lesson then takes the modest type that is left. */
function allowedType(type: Insight["type"], config: Config): Insight["type"] {
  const allowed = config.cruxMemories.typePriority.filter((name) => name !== "archived");
  return [type, "learning" as const].find((name) => allowed.includes(name)) ?? allowed.at(-1) ?? type;
}
