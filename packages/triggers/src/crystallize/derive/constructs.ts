import type { Command } from "./commands.js";
import { isCommonWord } from "./common-words.js";
import { isPath, type PathMention, toGlob } from "./paths.js";
import { unique } from "./patterns.js";
import { leadUpTo, type Sentence, stanceAt } from "./sentences.js";

const CODE_IN_PROSE =
  /<[a-z][\w-]*>|(?<![\w/.-])[a-zA-Z]\w+(?:\.[a-zA-Z]\w+)+\b|\b\w+\(\)|@ts-[a-z-]+|!important|(?<=, not |instead of |rather than )[A-Z]+[a-z]*[A-Z][a-z]{2}\w*|\b[A-Z]\w+(?:-[A-Z]\w+)+/g;
const NOT_CODE =
  /^\/(?![/*] )|^mcp__|\.(?:com|org|net|io|dev|internal)$|^[\W\d]*$|^\d|^(?:camel|snake|kebab|pascal)[_-]?case$/i;
// Any other word in angle brackets is a placeholder.
const HTML_TAG =
  /^<(?:a|b|br|button|dialog|div|form|h\d|i|iframe|img|input|p|script|select|span|style|svg|table|textarea)\b/;
/** Code after these words is where a mistake happens or what it harms, and not the mistake itself. */
const BYSTANDER =
  /\b(?:in|inside|outside|within|into|to|for|on|(?<!instead )of|when|remove|delete|rename|change|modify|edit|break|bypass|ignore)(?: (?:the|an?))?$/i;
const EXCEPTION = /\b(?:unless|except (?:if|when)|without) .*/i;
// In "use date-fns rather than moment", the first name shows that the second is a library too.
const LIBRARY_CHOICE =
  /\b(?:[Uu]se|[Pp]refer) ([a-z@][\w/-]+),? (?:rather than|instead of|not|over) ([a-z@][\w/-]+)(?=$|[.,;]| (?:for|in)\b)/;
const CONCEPT = /[A-Z_]|(?:[st]ion|[ae]nce|ity|ing|[^nosu]s)$/;
export const SOURCE_FILES =
  "*.{ts,tsx,js,jsx,mjs,vue,svelte,py,rb,go,rs,java,kt,swift,m,c,cpp,h,cs,php,ex,exs,css,html}";
const TESTS = ["*{test,Test,spec}*", "**/{test,tests,Tests,__tests__,e2e}/**"];
const LANGUAGES: readonly (readonly [RegExp, string])[] = [
  [/\bTypeScript\b/i, "*.{ts,tsx}"],
  [/\b(?:React|JSX)\b/, "*.{tsx,jsx}"],
  [/\bPython\b/i, "*.py"],
  [/\bRust\b/, "*.rs"],
  [/\bCSS\b/, "*.{css,scss}"],
  [/\bSQL\b/, "*.sql"],
];

/** The code that a rule tells the agent not to write, and the code that excuses it. Flags are code of a command line. */
export function findConstructs(
  sentences: readonly Sentence[],
  commands: readonly Command[],
): { containing: string[]; unless: string[]; flags: string[] } {
  const commandTexts = new Set(commands.flatMap(({ text, words }) => [text, ...words]));
  const mentions = sentences.flatMap((sentence) => {
    const inProse = [...sentence.prose.matchAll(CODE_IN_PROSE), ...sentence.prose.matchAll(/(?<![\w-])--[a-z][\w-]+/g)];
    return [...sentence.spans, ...inProse.map(({ 0: code, index }) => ({ code, index }))]
      .filter(({ code }) => isCode(code) && !commandTexts.has(code))
      .map(({ code, index }) => ({
        code,
        isAvoided: stanceAt(sentence, index, index + code.length) === "avoid",
        isBystander: BYSTANDER.test(leadUpTo(sentence, index)),
        isException: index > (EXCEPTION.exec(sentence.prose)?.index ?? index),
      }));
  });
  const avoided = mentions.filter(({ isAvoided, isBystander }) => isAvoided && !isBystander).map(({ code }) => code);
  const containing = unique(
    avoided
      .filter((code) => !code.startsWith("-"))
      .slice(0, 6)
      .flatMap(literalsOf),
  );
  // `safe_exec(` holds `exec(`, and is what the rule asks for.
  const excuses = mentions
    .filter(({ code, isAvoided }) => !isAvoided && !avoided.includes(code))
    .flatMap(({ code, isException }) =>
      literalsOf(code).filter((own) => isException || containing.some((each) => own.includes(each.replace(/\($/, "")))),
    );
  const imported = sentences.flatMap(
    ({ prose }) => /\bimports? (?:the )?([A-Z]\w+)/.exec(EXCEPTION.exec(prose)?.[0] ?? "")?.[1] ?? [],
  );
  return {
    containing: containing.length > 0 || commands.length > 0 ? containing : rejectedLibrary(sentences[0]?.text ?? ""),
    unless: [...excuses, ...imported.map((name) => `import *${name}`)].filter(
      (own) => !containing.some((each) => each.includes(own)),
    ),
    flags: unique(avoided.flatMap((code) => /^--[a-z][\w-]+/.exec(code) ?? [])),
  };
}

/** The files in which a rule's code is looked for, or `undefined` when it does not say. */
export function placesOf(paths: readonly PathMention[], text: string): string[] | undefined {
  const named = paths.filter(({ lead, stance }) => stance === "avoid" && /\b(?:in|under|inside|to)$/i.test(lead));
  if (named.length > 0) return named.map(({ path }) => toGlob(path));
  if (/^[^.]*\bin (?:unit |the )?tests\b/i.test(text) && !/\b(?:except|only|fine|allowed|ok)\b/i.test(text))
    return TESTS;
  const implied = LANGUAGES.filter(([name]) => name.test(text)).map(([, glob]) => glob);
  return implied.length > 0 ? implied : undefined;
}

function rejectedLibrary(text: string): string[] {
  const [, chosen, name] = LIBRARY_CHOICE.exec(text) ?? [];
  return !chosen || !name || isCommonWord(chosen) || CONCEPT.test(chosen) || CONCEPT.test(name) ? [] : importsOf(name);
}

function importsOf(name: string): string[] {
  return [`"${name}"`, `'${name}'`, `import ${name}`, `from ${name} import`, `${name}::`];
}

function isCode(code: string): boolean {
  if (code.trim().length < 3 || code.length > 60 || NOT_CODE.test(code) || isPath(code, true)) return false;
  return !/^<[a-z][\w-]*>$/.test(code) || HTML_TAG.test(code);
}

/** What the code looks like in a file. The arguments in a rule are only an illustration. */
function literalsOf(code: string): string[] {
  // A star that is part of the code, as in `SELECT *`, cannot be told from the wildcard.
  if (/ \*(?: |$)/.test(code)) return [];
  const tag = /^<([a-z][\w-]*)(?: ([\w:@-]+))?/i.exec(code);
  if (tag) return tag[2] ? [`<${tag[1]} *${tag[2]}`] : [`<${tag[1]} `, `<${tag[1]}>`, `<${tag[1]}\n`];
  if (code === "any") return [": any", "as any", "<any>"];
  if (/^(?:var|enum|goto|unsafe|namespace|interface|class|assert)$/.test(code)) return [`${code} `];
  // A plain word is in prose and in longer names too, so it counts as a call or an import.
  if (/^[a-z]+(?:-[a-z]+)*$/.test(code) && !/-(?:disable|ignore)/.test(code)) {
    return [...(code.includes("-") ? [] : [`${code}(`]), ...(isCommonWord(code) ? [] : importsOf(code))];
  }
  const literal = code
    .trim()
    .replace(/\/\d$/, "(")
    .replace(/(?<=[\w!]\()[^()]*\);?$/, "")
    .replace(/\s*(?:\.{3}|…|<[a-z-]+>)\s*|(?<= )(?:fn|foo|Foo|Type)\b/g, "*");
  return /\w.*\w|[=!]=/.test(literal) ? [literal.replace(/\*+$/, "")] : [];
}
