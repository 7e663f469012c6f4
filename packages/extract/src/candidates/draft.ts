import { createHash } from "node:crypto";
import { type Config, maskSecrets, type When } from "@mem/core";
import type { Insight } from "../insights/insight.js";
import type { Evidence } from "../work-file.js";
import { withoutMask } from "../work-item/mask-files.js";
import type { Verdict } from "./schemas.js";

/** A lesson from any of the three sources: the built-in finder, the calling agent or a model. */
export interface Draft extends Insight {
  id: string;
  when?: When;
  /** What a model made of its nearest memories. */
  verdicts?: readonly Verdict[];
  /** A model saw it and did not take it. */
  passedOver?: boolean;
}

export function draftId(source: string, title: string, evidence: readonly { quote: string }[]): string {
  return createHash("sha256").update([source, title, evidence[0]?.quote].join("\n")).digest("hex").slice(0, 8);
}

/** Whether the best passage of one is among those that the other cites. */
export function overlaps(
  { evidence: [best] }: Draft,
  other: { evidence: readonly Omit<Evidence, "quote">[] },
): boolean {
  return other.evidence.some(({ file, from, to }) => file === best?.file && from <= best.to && best.from <= to);
}

export function toDraft(insight: Omit<Draft, "id"> & { id?: string }, source: string, config: Config): Draft {
  const evidence = insight.evidence.map(withoutMask);
  return {
    ...insight,
    id: insight.id ?? draftId(source, insight.title, evidence),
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
