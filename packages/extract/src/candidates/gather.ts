import { type Config, type Diagnostic, MemError } from "@mem/core";
import type { Extraction } from "../extraction.js";
import { findInsights } from "../insights/find-insights.js";
import type { InsightSources } from "../insights/insight.js";
import type { ModelSession } from "../model/ask.js";
import { polishTitles } from "../model/polish.js";
import { proposeCandidates } from "../model/propose.js";
import { type Draft, toDraft } from "./draft.js";
import { checkSubmitted, type SubmittedCandidate } from "./submitted.js";

interface Gathering extends InsightSources {
  source: string;
  config: Config;
  submitted?: readonly SubmittedCandidate[];
  session?: ModelSession;
  diagnostics: Diagnostic[];
}

const MOST_DRAFTS = 200;
const MOST_POLISHED = 20;

/** The caller's own candidates if there are any; else the built-in finder's, after the model's if there is a model. */
export async function gatherDrafts(
  gathering: Gathering,
): Promise<{ drafts: Draft[]; rejected: Extraction["rejected"] }> {
  const { files, diff, source, config, submitted, session, diagnostics } = gathering;
  const offered = submitted ?? (session && (await proposeCandidates(session, files, diagnostics)));
  const { insights, rejected } = offered ? checkSubmitted(offered, files) : { insights: [], rejected: [] };
  const quoted = insights.map((insight) => toDraft(insight, source, config));

  const own = submitted ? [] : (await findInsights({ files, diff })).slice(0, MOST_DRAFTS);
  const found = own
    .map((insight) => toDraft(insight, source, config))
    .filter((draft) => !quoted.some((other) => overlap(draft, other)));
  const polished = session ? await polishTitles(session, found.slice(0, MOST_POLISHED)) : [];

  const strongestFound = found[0]?.strength ?? 0;
  const drafts = [
    ...quoted.map((draft) => ({ ...draft, strength: draft.strength + strongestFound })),
    ...polished,
    ...found.slice(polished.length),
  ];
  if (drafts.length === 0 && rejected.length > 0) {
    const message = `No candidate could be backed by the work item. ${rejected[0]?.reason} Quote its text exactly.`;
    throw new MemError(submitted ? "invalid_input" : "model_invalid_reply", message);
  }
  return { drafts, rejected };
}

function overlap({ evidence: [best] }: Draft, other: Draft): boolean {
  return other.evidence.some(({ file, from, to }) => file === best?.file && from <= best.to && best.from <= to);
}
