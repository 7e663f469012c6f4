import type { Config, Diagnostic } from "@mem/core";
import type { Extraction, NearMemory } from "../extraction.js";
import type { InsightSources } from "../insights/insight.js";
import { loadFinder } from "../insights/load-finder.js";
import type { ModelSession } from "../model/ask.js";
import { wordLessons } from "../model/word-lessons.js";
import { type Draft, draftId, overlaps, toDraft } from "./draft.js";
import { checkSubmitted, type SubmittedCandidate } from "./submitted.js";

interface GatherInput extends InsightSources {
  source: string;
  config: Config;
  submitted?: readonly SubmittedCandidate[];
  session?: ModelSession;
  nearestTo(draft: Draft): NearMemory[];
  diagnostics: Diagnostic[];
}

const MOST_DRAFTS = 200;
/** A model can throw out what is no lesson, so it is shown more than a person is. */
const SHORTLIST = { bar: 0.25, length: 15 };

/** The caller's own candidates if there are any; else the built-in finder's, in a model's words if there is a model. */
export async function gatherDrafts(
  gathering: GatherInput,
): Promise<{ drafts: Draft[]; rejected: Extraction["rejected"] }> {
  const { source, config, submitted, session } = gathering;
  const files = [...gathering.files, ...(gathering.remarks ?? [])];
  const checked = (offered: readonly SubmittedCandidate[]) => {
    const { insights, rejected } = checkSubmitted(offered, files);
    return { drafts: insights.map((insight) => toDraft(insight, source, config)), rejected };
  };
  // An excerpt that comes back with its title unchanged still needs words.
  const isUntouched = ({ id, title, evidence }: SubmittedCandidate): boolean => id === draftId(source, title, evidence);
  if (submitted)
    return checked(submitted.map((each) => ({ ...each, needsWords: each.needsWords && isUntouched(each) })));

  const insights = await (await loadFinder()).findInsights(gathering, session && SHORTLIST);
  const found = insights.slice(0, MOST_DRAFTS).map((insight) => toDraft(insight, source, config));
  if (!session) return { drafts: found, rejected: [] };

  const shortlist = found.slice(0, SHORTLIST.length);
  const { drafts, rejected } = checked(await wordLessons(session, { ...gathering, files, shortlist }));
  const sourcesOf = (draft: Draft): Draft[] => found.filter((other) => other.id === draft.id || overlaps(other, draft));
  const worded = drafts.map((draft) => ({
    ...draft,
    caution: draft.caution ?? sourcesOf(draft).find(({ caution }) => caution)?.caution,
  }));
  const used = new Set(drafts.flatMap(sourcesOf));
  const others = found.filter((draft) => !used.has(draft)).map((draft) => ({ ...draft, passedOver: true }));
  return { drafts: [...worded, ...others], rejected };
}
