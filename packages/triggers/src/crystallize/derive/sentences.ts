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
  /\b(?:never|(?:do|must|should) not|don['’]?t|avoid|stop using)\b|\b(?:not|no|block|ban|forbid|instead of|rather than|rejects?)\b(?=(?:[\s·]+[^\s·]+){0,3}[\s·]*$)/gi;
const OCCASION = /\b(?:before|after|when|whenever|while|prior to)\b/gi;
const PREFERENCE =
  /\b(?:uses?|prefer|always|run|pass|via|through|only|(?:switch(?:ed)?|moved?|migrated?) to|(?:do not|don['’]?t) forget)\b/gi;
const CLAUSE_END = /[;:—(]|, (?:but|so|since|because|as|which|and then|use|run|prefer)\b| - |\b(?:unless|except)\b/g;
const HARM =
  /^[^,;]{0,30}\b(?:is (?:banned|forbidden|deprecated|not allowed)|breaks|broke|hangs|fails|crashes|hid|hides|wipe[sd]|erase[sd]|(?:corrupt|destroy|clobber)(?:s|ed))\b/i;

export function splitSentences(description: string, body: string): Sentence[] {
  const of = (lines: string[], headline: boolean): Sentence[] =>
    lines.flatMap((line) => {
      const { 0: prefix = "", 1: label } = LABEL.exec(line) ?? [];
      const texts = line.slice(prefix.length).split(/(?<=[.!?。])\s+(?=[^a-z\s])/);
      return texts.map((text) => ({ ...toSentence(text, headline), label: label?.toLowerCase() }));
    });
  return [...of([description.slice(0, LONGEST_NOTE)], true), ...of(proseLines(body.slice(0, LONGEST_NOTE)), false)];
}

/** The stance on whatever lies between two offsets of a sentence. */
export function stanceAt({ prose }: Sentence, from: number, to: number): Stance {
  const before = prose.slice(0, from);
  const clause = before.slice(Math.max(0, lastMatch(before, CLAUSE_END)));
  const negation = lastMatch(clause.replace(/n(?:ot|['’]?t) forget/gi, " "), NEGATION);
  const occasion = lastMatch(clause, OCCASION);
  if (occasion > negation && !clause.slice(occasion).includes(",")) return "occasion";
  if (negation >= 0) return /\bwithout\b/i.test(clause.slice(negation)) ? "prefer" : "avoid";
  const after = prose.slice(to);
  if (lastMatch(clause, PREFERENCE) >= 0 || /^\s*instead\b(?! of)/i.test(after)) return "prefer";
  return HARM.test(after) ? "avoid" : "neutral";
}

/** Whether the description forbids something outright. */
export function isProhibition(description: string): boolean {
  return /^\W{0,4}(?:never|do not|don['’]?t|no|avoid|block|ban|forbid)\b(?! forget)|\b(?:must not|must never|forbidden)\b/i.test(
    description,
  );
}

/** Lines of a shell block become instructions to run them; other blocks are left out. */
function proseLines(body: string): string[] {
  const lines: string[] = [];
  let language: string | undefined;
  for (const line of body.split(/\r\n?|\n/).map((raw) => raw.trim())) {
    if (line.startsWith("```")) language = language === undefined ? line.slice(3).trim() : undefined;
    else if (language === undefined) lines.push(line);
    else if (SHELL_FENCE.test(language) && !/^#|`/.test(line)) lines.push(`Run \`${line.replace(/^\$ /, "")}\``);
  }
  return lines.filter((line) => line !== "");
}

function toSentence(raw: string, headline: boolean): Sentence {
  const text = raw
    .slice(0, LONGEST_SENTENCE)
    .replace(/\[\[[^[\]]*\]\]|\[REDACTED\]|https?:\/\/[^\s`)]+/g, " ")
    .replace(/^\*\*[^*]{1,20}:\*\*/, "")
    .replace(/`[^`]+`|\*\*/g, (found) => (found === "**" ? "" : found));
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(({ 1: code = "", index }) => ({ code, index: index + 1 }));
  return { text, prose: text.replace(/`[^`]+`/g, (span) => "·".repeat(span.length)), spans, headline };
}

function lastMatch(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].at(-1)?.index ?? -1;
}
