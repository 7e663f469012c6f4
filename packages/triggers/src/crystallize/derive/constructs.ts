import type { Command } from "./commands.js";
import { isCommonWord } from "./common-words.js";
import { isPath } from "./paths.js";
import { escapeRegex, unique } from "./patterns.js";
import { type Sentence, stanceAt } from "./sentences.js";

/** A piece of code that a note tells the agent not to write. */
export interface Construct {
  code: string;
  pattern: string;
  /** How a user would name it. */
  phrases: string[];
  headline: boolean;
}

const MOST_CONSTRUCTS = 4;
const CODE_IN_PROSE = /<[a-z][\w-]*>|(?<![\w/.-])[a-zA-Z]\w+(?:\.[a-zA-Z]\w+)+\b|\b\w+\(\)|@ts-[a-z-]+|!important/g;
const NOT_CODE = /^-|^\/|^mcp__|^[a-z]+(?:-[a-z]+)+$|\.(?:com|org|net|io|dev|internal)$|^\W*$|^\d/;
// Any other word in angle brackets is a placeholder.
const HTML_TAG =
  /^<(?:a|b|br|button|dialog|div|form|h\d|i|iframe|img|input|p|script|select|span|style|svg|table|textarea)\b/;
const EXCEPTION = /\b(?:unless|except (?:if|when)|if not) .*/i;

// In "use date-fns rather than moment", the first name shows that the second is a library too.
const LIBRARY_CHOICE =
  /\b(?:[Uu]se|[Pp]refer) `?([a-z@][\w/-]+)`?,? (?:rather than|instead of|not|over) `?([a-z@][\w/-]+)`?(?=$|[.,;]| (?:for|in)\b)/;
const CONCEPT = /[A-Z_]|(?:[st]ion|[ae]nce|ity|ing|[^nosu]s)$/;

export function findConstructs(sentences: readonly Sentence[], commands: readonly Command[]): Construct[] {
  const commandTexts = new Set(commands.map(({ text }) => text));
  const found = sentences.flatMap((sentence) => {
    const inProse = [...sentence.prose.matchAll(CODE_IN_PROSE)].map(({ 0: code, index }) => ({ code, index }));
    return [...sentence.spans, ...inProse]
      .filter(({ code }) => isCode(code) && !commandTexts.has(code))
      .filter(({ code, index }) => stanceAt(sentence, index, index + code.length) === "avoid")
      .map(({ code }) => ({ ...describe(code), code, headline: sentence.headline }));
  });
  if (found.length === 0 && commands.length === 0) return rejectedLibrary(sentences[0]?.text ?? "");
  const first = found.filter(({ pattern }, i) => i < 50 && found.findIndex((c) => c.pattern === pattern) === i);
  return first.slice(0, MOST_CONSTRUCTS);
}

function rejectedLibrary(description: string): Construct[] {
  const [, chosen, name] = LIBRARY_CHOICE.exec(description) ?? [];
  if (!chosen || !name || isCommonWord(chosen) || CONCEPT.test(chosen) || CONCEPT.test(name)) return [];
  const pattern = `\\b(from|import|require)[\\s('"]+${name}(?![\\w-])`;
  return [{ code: `import "${name}"`, pattern, phrases: [], headline: false }];
}

/** Patterns for content that is already right, from a clause such as "unless the file imports Button". */
export function findExceptions(sentences: readonly Sentence[], body: string, forbidden: readonly string[]): string[] {
  return unique(
    sentences.flatMap(({ text }) => {
      const clause = EXCEPTION.exec(text)?.[0];
      if (clause === undefined) return [];
      const quoted = [...clause.matchAll(/`([^`]+)`/g)].map(({ 1: code = "" }) => code).filter(isCode);
      const imports = /\bimport/i.test(clause) ? importPatterns(clause, body) : [];
      return imports.length > 0 ? imports : quoted.map((code) => describe(code).pattern);
    }),
  ).filter((pattern) => !forbidden.includes(pattern));
}

function importPatterns(clause: string, body: string): string[] {
  const words = new Set(clause.match(/\w+/g));
  const statements = [...body.matchAll(/\bimport \{([\w, ]{1,200})\} from ['"]([^'"\n]{1,200})['"]/g)];
  const patterns = statements.flatMap(({ 1: list = "", 2: source = "" }) => {
    const names = (list.match(/\w+/g) ?? []).filter((name) => words.has(name));
    return names.length === 0 ? [] : [`from\\s+['"]${escapeRegex(source)}['"]`, ...names.map(namedImport)];
  });
  return patterns.length > 0 ? patterns : [...words].filter((word) => /^[A-Z]\w*[a-z]/.test(word)).map(namedImport);
}

function namedImport(name: string): string {
  return `import\\s+\\{[^}]*\\b${name}\\b`;
}

function isCode(code: string): boolean {
  if (code.trim().length < 3 || code.length > 60 || NOT_CODE.test(code) || isPath(code, true)) return false;
  if (/^<[a-z][\w-]*>$/.test(code)) return HTML_TAG.test(code);
  return !/^[a-z]+$/.test(code) || !isCommonWord(code);
}

function describe(code: string): Pick<Construct, "pattern" | "phrases"> {
  const tag = /^<([a-z][\w-]*)\W*$/i.exec(code)?.[1];
  if (tag) return { pattern: `<${tag}\\b`, phrases: [`<${tag}`, `raw ${tag}`, `html ${tag}`] };
  // The arguments in a note are only an illustration.
  const fixed = code.trim().replace(/(?<=\w\().*/, "");
  const literal = escapeRegex(fixed).replace(/(?<=\w) +(?=\w)/g, "\\s+");
  const pattern = `${/^\w/.test(fixed) ? "\\b" : ""}${literal.replace(/ +/g, "\\s*")}${/\w$/.test(fixed) ? "\\b" : ""}`;
  const name = /^\w+(?:\.\w+)*(?=\(?$)/.exec(fixed)?.[0];
  return { pattern, phrases: name && !isCommonWord(name.toLowerCase()) ? [name.toLowerCase()] : [] };
}
