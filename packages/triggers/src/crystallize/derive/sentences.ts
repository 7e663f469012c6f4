/** One sentence of a note. */
export interface Sentence {
  text: string;
  /** The text with its code spans blanked out, at the same offsets. */
  prose: string;
  spans: { code: string; index: number }[];
  /** Whether it is part of the description, which states the note's subject. */
  headline: boolean;
  /** The bold label that its line starts with, in lower case: "why", "how to apply". */
  label?: string;
}

/** What a sentence says of something: do not do it, the rule applies when it happens, do it, or none of these. */
export type Stance = "avoid" | "occasion" | "prefer" | "neutral";

// Both bounds keep derivation linear, whatever a note holds. A note states its subject early.
const LONGEST_NOTE = 20_000;
const LONGEST_SENTENCE = 600;

const LABEL = /^(?:[-*] )?\*\*([^*:]{1,20})(?::\*\*|\*\*:) ?/;
const SHELL_FENCE = /^(?:bash|sh|shell|zsh|console)?$/i;
// An order reaches to the end of its clause. A plain "not" rules out only what comes right after it.
const NEGATION =
  /\b(?:never|(?:do|must|should)(?: not|n['’]?t)|avoid|stop using)\b|(?:\b(?:not|no|block|ban|forbid|instead of|rather than|rejects?)\b|(?<=\b(?:prefer|favou?r|use)\b.{1,80} |· )over\b)(?=(?:[\s·,/]+(?!or |and )[^\s·,/]+){0,3}(?:[\s·,/]|\b(?:or|and)\b)*$)|禁止|不要|不得|避免/gi;
const OCCASION = /\b(?:before|after|when|whenever|while|prior to|if(?! possible))\b/gi;
const PREFERENCE =
  /\b(?:uses?|prefer|always|run|pass|via|through|with|only|(?:switch(?:ed)?|moved?|migrated?) to|(?:do not|don['’]?t) forget)\b|使用/gi;
const CLAUSE_END =
  /[;:—–，；→]|\((?!e\.g\.|such as|like|including)|, (?:\w+ (?:it |them )?(?:with|via|using)|but|so|and then|always|use|run|prefer|call)\b| (?:and|or) (?:use|prefer|run)\b| --? |\b(?:unless|except|because|since|which)\b|\. /g;
const VERDICT =
  /^(?:[\s·,/]|\b(?:or|and)\b)*(?:\w+ ){0,2}(?:(?:is|are) (?:\w+ly )?(?:banned|forbidden|prohibited|deprecated|discouraged|not allowed|a (?:bug|breaking change))|(?:must|should) (?:not|never) be (?:used|called|run)|sparingly|only (?:for|when|if)|breaks|broke|hangs|crashes|hid|wipe[sd]|erase[sd]|(?:corrupt|destroy|clobber)(?:s|ed))\b|^[\s·や]*(?:では?なく|[^·。]{0,20}(?:しない|使わない|禁止|금지))/i;

export function splitSentences(description: string, body: string): Sentence[] {
  const of = (lines: string[], headline: boolean): Sentence[] =>
    lines.flatMap((line) => {
      const { 0: prefix = "", 1: label } = LABEL.exec(line) ?? [];
      const texts = line
        .slice(headline ? 0 : prefix.length)
        .split(/(?<=[.!?]\*{0,2})(?<!\b(?:e\.g|i\.e|vs)\.)\s+(?=[^a-z\s])|(?<=。)/);
      return texts.map((text) => ({ ...toSentence(text, headline), label: label?.toLowerCase() }));
    });
  return [...of([description.slice(0, LONGEST_NOTE)], true), ...of(proseLines(body.slice(0, LONGEST_NOTE)), false)];
}

/** The stance on whatever lies between two offsets of a sentence. */
export function stanceAt({ prose }: Sentence, from: number, to: number): Stance {
  const before = prose
    .slice(0, from)
    .replace(/\([^()]*\)|\be\.g\.(?<!\(e\.g\.)/g, "")
    .replace("(e.g.", "(like");
  const clause = before.slice(Math.max(0, lastMatch(before, CLAUSE_END)));
  const negation = lastMatch(clause.replace(/n(?:ot|['’]?t) forget/gi, " "), NEGATION);
  const occasion = lastMatch(clause, OCCASION);
  if (occasion > negation && !/,|(?<!\b(?:you|we) )\b(?:run|use|prefer)\b/i.test(clause.slice(occasion)))
    return "occasion";
  // "Never run X without Y" and "do not skip Y" both ask for Y.
  if (negation >= 0)
    return /\b(?:without|omit|other than|skip(?! \w+ with))\b/i.test(clause.slice(negation)) ? "prefer" : "avoid";
  const after = prose.slice(to);
  if (VERDICT.test(after)) return "avoid";
  return lastMatch(clause, PREFERENCE) >= 0 || /^[\s·]*instead\b(?! of)/i.test(after) ? "prefer" : "neutral";
}

/** Lines of a shell block become code spans; other blocks are left out. */
function proseLines(body: string): string[] {
  const lines: string[] = [];
  let language: string | undefined;
  for (const line of body.split(/\r\n?|\n/).map((raw) => raw.trim())) {
    if (line.startsWith("```")) language = language === undefined ? line.slice(3).trim() : undefined;
    else if (language === undefined) lines.push(line);
    else if (SHELL_FENCE.test(language) && !/^#|`/.test(line)) lines.push(`\`${line.replace(/^\$ | #.*/g, "")}\``);
  }
  return lines.filter((line) => line !== "");
}

function toSentence(raw: string, headline: boolean): Sentence {
  const text = raw
    .slice(0, LONGEST_SENTENCE)
    .replace(/\[\[[^[\]]*\]\]|(?<=\])\([^\s()]*\)|\[REDACTED\]|https?:\/\/[^\s`)]+/g, " ")
    .replace(/`[^`]+`|\*\*/g, (found) => (found === "**" ? "" : found));
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(({ 1: code = "", index }) => ({ code, index: index + 1 }));
  return { text, prose: text.replace(/`[^`]+`/g, (span) => "·".repeat(span.length)), spans, headline };
}

/** What a sentence says just before an offset, without the quote that opens there. */
export function leadUpTo({ prose }: Sentence, at: number): string {
  return prose.slice(Math.max(0, at - 80), at).replace(/(?:[·,/ ]|\b(?:or|and)\b){1,80}$/, "");
}

function lastMatch(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].at(-1)?.index ?? -1;
}
