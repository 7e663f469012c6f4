import { capitalize, isInstruction, isReport, splitAtVerb } from "./grammar.js";
import { presentOf, verbOf } from "./verbs.js";

const NARRATOR =
  /^(?:We|I) (?:(?:decided|chose|opted|had|need|have) to |now |will )?|^(?:Decided|Chose|Opted|Had) to |^(?:The )?(?:[Pp]lan|[Ii]mplementation) (?=\w+ed )/;
const PASSIVE = /^(?:\w+ly )?\S+ (?:in|by|during|at|as|from|under)\b/;
const JOINED_VERB = /(^(?:\w+ly )?|, (?:and |then )?| (?:and|then) )([\w-]+)(?= (?!by|in)\S)/g;
const OFTEN_ADJECTIVE =
  /^(?:deprecated|shared|generated|expected|required|failed|nested|cached|named|typed|stored|locked)$/;
const FIX_FRAME =
  /^(?:(?:fixed|resolved|solved|addressed|mitigated|worked around)(?: it| this)? by ([\w-]+)|the (?:fix|solution|workaround) (?:is|was) to ([\w-]+))/i;
const CLAIM_FRAME =
  /^(?:(?:the )?(?:root )?cause (?:is|was)(?: that|:)|(?:verified|validated|confirmed|found|noticed) that|.{0,80}\b(?:I|we) (?:noticed|found|discovered|learned) that|.{0,40}\b(?:fix(?:ed|es)?|resolve[ds]|has|had|is|was) (?:[\w-]+ ){0,3}(?:bug|issue|regression) (?:where|in which)) /i;
const FIXED_THING =
  /^.{0,40}\b(?:fix(?:ed|es)|resolve[ds]) (?:(?:[\w-]+ ){0,3}(?:bug|issue) of )?([^,:;]{10,120}?) (?:that|which) (\w+)( .*)$/i;

/** The claim inside "The cause was that …", "Fixed a bug where …" or "Fixed X that broke Y". */
export function withoutFrame(text: string): string {
  if (CLAIM_FRAME.test(text)) return capitalize(text.replace(CLAIM_FRAME, ""));
  const [, thing, verb = "", rest] = FIXED_THING.exec(text) ?? [];
  return thing && /(?:ed|s|were|broke|made|left)$/.test(verb) ? capitalize(`${thing} ${verb}${rest}`) : text;
}

/** "Fixed by pinning X", "We pinned X" and "Pinned X" as "Pin X". Other sentences come back as they are. */
export function asAdvice(text: string): string {
  const [frame, gerund, base] = FIX_FRAME.exec(text) ?? [];
  const verb = base ?? verbOf(gerund ?? "")?.base;
  if (!frame || !verb) return asInstruction(text);
  const rest = text.slice(frame.length).replace(/ and (\w+ing)\b/, (whole, word: string) => {
    const joined = gerund && verbOf(word);
    return joined ? ` and ${joined.base}` : whole;
  });
  return capitalize(verb + rest);
}

/** A design says what the code "will" do. Once the work is finished, it does. */
export function asPresent(text: string): string {
  const { subject = "", predicate = "" } = splitAtVerb(text) ?? {};
  const [future, verb = ""] = /^will (\w+)(?!.* (?:and|or) \w+ (?:the|a|an|that)\b)/.exec(predicate) ?? [];
  if (!future || !/^(?:The |An? )?(?:[\w-]+ )?[\w-]+$/.test(subject) || /^(?:we|I|they|you)$/i.test(subject))
    return text;
  const plural = /[^su]s$/.test(subject);
  if (verb === "be") return `${subject} ${plural ? "are" : "is"}${predicate.slice(future.length)}`;
  return verbOf(verb) ? `${subject} ${plural ? verb : presentOf(verb)}${predicate.slice(future.length)}` : text;
}

/** Notes leave out "is": "`prepack` used for the build". */
export function withCopula(text: string): string {
  const [, subject = "", rest] =
    /^((?:\S+ ){1,3}?(?:\([^()]*\) )?)((?:used|chosen|selected|preferred|required|needed) (?:for|over|because|as|when) .*)$/.exec(
      text,
    ) ?? [];
  if (!rest || /\b(?:is|are|was|were|be|been|not|we|I) $/i.test(subject)) return text;
  return `${subject}${/[^su]s $/.test(subject) ? "are" : "is"} ${rest}`;
}

function asInstruction(text: string): string {
  if (/^Did not /i.test(text)) return `Do not ${text.slice("Did not ".length)}`;
  const bare = text.replace(NARRATOR, "");
  if (!isReport(bare) || PASSIVE.test(bare)) return bare !== text && isInstruction(bare) ? capitalize(bare) : text;
  // After "because" or "when", a past tense has a subject of its own.
  const end = bare.search(/ (?:because|since|when|which|that|after|so) |$/);
  const converted = bare.replace(JOINED_VERB, (whole, before: string, word: string, at: number) => {
    const verb = verbOf(word);
    return verb?.form === "past" && at < end && !OFTEN_ADJECTIVE.test(word) ? before + verb.base : whole;
  });
  return capitalize(converted);
}
