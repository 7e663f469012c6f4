import type { OutcomeConfidence, OutcomeStatus, Signals } from "@mem/core/internal/experience";
import { inferCause } from "./cause.js";

/** An outcome, and how sure it is. */
export interface InferredOutcome {
  status: OutcomeStatus;
  confidence: OutcomeConfidence;
}

/** The first signal that is present decides, so bad news outranks good and what was said outranks silence. */
const SIGNAL_TABLE: readonly [keyof Signals, OutcomeStatus, OutcomeConfidence][] = [
  ["userCorrected", "failure", "high"],
  ["qualityGateFailed", "partial", "high"],
  ["userPraised", "success", "very_high"],
  ["qualityGatePassed", "success", "very_high"],
  ["reInvoked", "partial", "medium"],
  ["userProceeded", "success", "high"],
];

/** Judges a run by what followed it. Without feedback the outcome is `unknown`. */
export function inferOutcome(signals: Signals): InferredOutcome {
  const [, status = "unknown", confidence = "low"] = SIGNAL_TABLE.find(([signal]) => signals[signal]) ?? [];
  return { status, confidence };
}

const OPENING_LENGTH = 240;
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** Set phrases, and the "it" of a clause that describes some other case. */
const HARMLESS =
  /\b(?:no (?:problem|worries|rush|errors?)|not bad|nothing(?:'s| is)? wrong|(?:where|if|in case) (?:it|that|this|you))\b|아니면/g;
const CORRECTION = anyOf(
  /^(?:no|nope|nah|wrong|incorrect|stop)(?:$|\s?[,.!:;—-]| (?:no|not|that|this|i|you|don't|use)\b)/,
  /^(?:please )?(?:undo|revert|roll back)(?:$|[.!]| (?:that|this|it|those|your|what)\b)/,
  /\b(?:that|this|it)(?:'s| is| was| looks) (?:all |just |still )?(?:wrong|incorrect|broken|not (?:right|correct|good|it|working|perfect))/,
  /\bnot what i (?:asked|wanted|meant|said)|^not (?:quite|right|good|great|perfect|like that)\b/,
  /(?:^|\b(?:that|this|it|still) )(?:didn't|did not|doesn't|does not) work/,
  /\bstill (?:fail|broken|wrong|not work|crash)/,
  /\byou (?:just )?(?:broke|forgot|missed|ignored|shouldn't|should not|weren't supposed|were not supposed)|\bi told you\b/,
  /^you (?:didn't|did not|never|haven't|have not)\b|^(?:actually,? )?i meant\b|^(?:that's the )?wrong \w+(?:$|[,.!])/,
  // "It" and "that" at the start can only be the last result, and "now" blames it.
  /^(?:(?:but|now) )?(?:that|it|this) (?:just |now )?(?:broke|breaks|failed|fails|crashed|crashes|throws|hangs)\b/,
  /^(?:(?:that|it|this) )?(?:didn't|did not|doesn't|does not|won't) (?:compile|build|run|start|pass)(?:$|[,.!]| now| any)/,
  /^(?:the )?(?:\w+ ){1,2}(?:is|are) (?:now (?:broken|failing)|(?:broken|failing) now)|^now (?:the )?(?:\w+ ){1,2}(?:broken|fail)/,
  /^(?:안 ?(?:돼|되는데|되네|됨)|(?:에러|오류)가? ?(?:나|났))/,
  /^아니|^아냐|그게 아니|틀렸|잘못 ?(?:했|됐|고쳤|만들)|되돌려|(?:여전히|아직도?) ?안 ?(?:돼|되|됨)|안 ?좋아|별로(?:야|네|예요)/,
);
const PRAISE = anyOf(
  /(?:^|[,.!] )(?:perfect|great|excellent|awesome|nice|brilliant|wonderful|exactly|good|thanks|thank you|thx)(?:$|\s?[,.!—-]| (?:job|work|thanks|now|a lot|so much)\b)/,
  /\b(?:lgtm|well done|looks (?:good|great|perfect)|(?:that|it) work(?:s|ed)(?:$|[,.!]| now)|works (?:now|great|perfectly)|(?:that's|that is) (?:perfect|great))|👍/,
  /(?:^|\s)(?:좋아(?:요)?(?:$|[\s,.!~])|좋네|좋습니다|완벽(?:$|[.!~]|해|하네|합니다)|수고|고마워|감사합니다|잘했|잘 ?(?:돼|됐|되네))/,
);
const RETRY =
  /^(?:please )?(?:try (?:it |that )?again|retry(?:$|[.!])|redo(?:$|[.!]| it| that)|(?:do|run) (?:it|that) again)|^다시(?:$| ?해)/;
const STILL_OPEN = /^(?:why|what did|how did|wait|hm+|continue|go on|keep going|go ahead|yes|y)\b|^(?:왜|계속|잠깐)/;
const PROHIBITION =
  /^(?:please |you )?(?:don't|do not|never|must not|should not)\b|^\S+ (?:\S+ )?(?:건드리지|수정하지)/;

/** What is known of the run that a prompt follows. */
interface PriorRun {
  skill?: string;
  /** The files that it changed, relative to the project. */
  files?: readonly string[];
  /** The shell commands that it ran. */
  commands?: readonly string[];
}

/**
 * What the user's next prompt says about the run of `skill` before it, in English or Korean.
 * A prompt that asks about the run, or tells it to go on, gives no signal.
 * One that opens by forbidding a file that the run changed, or a command that it ran, is a correction.
 */
export function signalsFromPrompt(prompt: string, options: PriorRun = {}): Signals {
  const opening = prompt.trim().slice(0, OPENING_LENGTH).normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const text = opening.replace(HARMLESS, "").replace(/\s+/g, " ").trim();
  const invoked = /^[/$](\S+)/.exec(text)?.[1];
  if (invoked) return invoked === options.skill?.toLowerCase() ? { reInvoked: true } : { userProceeded: true };
  if (CORRECTION.test(text)) return { userCorrected: true };
  if (PROHIBITION.test(text) && forbidsWhatRan(prompt.trim().slice(0, OPENING_LENGTH), options))
    return { userCorrected: true };
  if (RETRY.test(text)) return { reInvoked: true };
  if (PRAISE.test(text)) return { userPraised: true };
  return opening === "" || STILL_OPEN.test(text) ? {} : { userProceeded: true };
}

function forbidsWhatRan(feedback: string, { files = [], commands = [] }: PriorRun): boolean {
  const { kind, subject = "" } = inferCause({ feedback, files: [...files], signals: {} }) ?? {};
  if (kind === "forbidden_command") return commands.some((command) => command.includes(subject));
  const path = subject.replace(/^\.\/|\/$/g, "");
  return kind === "forbidden_path" && files.some((file) => `/${file}/`.includes(`/${path}/`));
}
