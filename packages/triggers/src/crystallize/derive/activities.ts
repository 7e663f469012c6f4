import { type Activity, knownActivities } from "./known-activities.js";
import { type Sentence, stanceAt } from "./sentences.js";

/** Further into a body, "before committing" is one step of a playbook and not what the note is about. */
const OPENING_SENTENCES = 3;
/** What follows tells why there is a rule, not when it applies. */
const REASON = /\w,? because\b/i;

const NO_OBJECT = /^(?: here| by hand| manually| yourself)?\s*(?:[.;!]|$)/;

/** The known activities that a rule names: in its first words, else where its details say that it applies. */
export function findActivities(sentences: readonly Sentence[]): Activity[] {
  const stated = sentences.filter(({ headline }) => headline).flatMap(activitiesIn);
  if (stated.length > 0) return stated;
  return sentences
    .filter(({ headline, label }) => !headline && label !== "why")
    .filter(({ label }, i) => i < OPENING_SENTENCES || label === "how to apply")
    .flatMap((sentence) => activitiesIn(sentence).filter((each) => each.applies || sentence.label));
}

function activitiesIn(sentence: Sentence): (Activity & { applies: boolean })[] {
  // Code spans are masked in the prose. Put `main` and `master` back, since the patterns look for them.
  const words = sentence.prose.replace(
    /·+/g,
    (span, at) => /^`(main|master)`/.exec(sentence.text.slice(at))?.[1]?.padEnd(span.length) ?? span,
  );
  const found = knownActivities().flatMap((activity) => {
    const match = activity.named.exec(words);
    if (!match || REASON.test(sentence.prose.slice(0, match.index))) return [];
    const stance = stanceAt(sentence, match.index, match.index + match[0].length);
    if (activity.isMistake && stance !== "avoid") return [];
    // "Never rebase" forbids the call. "Never commit secrets" only names the occasion.
    const isWhole =
      /\b(?:never|not|n['’]t) $/i.test(words.slice(0, match.index)) &&
      NO_OBJECT.test(words.slice(match.index + match[0].length));
    return {
      ...activity,
      forbids: activity.isMistake || isWhole,
      applies: stance === "avoid" || stance === "occasion",
    };
  });
  // "Never force-push" is not about every push.
  const narrows = (other: Activity, { runs: [run] = [] }: Activity): boolean =>
    other.runs?.[0]?.startsWith(other.containing || other.unless ? `${run}` : `${run} `) === true;
  // A rule on merging or reviewing names a pull request too.
  if (found.some(({ runs }) => /^gh pr (?:merge|comment)/.test(runs?.[0] ?? "")))
    return found.filter(({ runs }) => runs?.[0] !== "gh pr create");
  return found.filter((activity) => !found.some((other) => other !== activity && narrows(other, activity)));
}
