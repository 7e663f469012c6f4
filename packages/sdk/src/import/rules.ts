import { maskSecrets, type When } from "@mem/core";
import { oneLine } from "@mem/core/internal";
import { hashLines, type Passage } from "@mem/hooks/internal";
import { deriveWhen, type RuleText, splitRules } from "@mem/triggers/internal/rules";
import type { RuleFile } from "./read-rule-files.js";

/** One rule as its file now has it, in the words of a memory. */
export interface Rule extends Passage {
  title: string;
  description: string;
  body: string;
  when?: When;
  /** An agent wrote `when`, and perhaps the title. */
  isAgents?: boolean;
  suggestsBlock: boolean;
  named: boolean;
}

const LONGEST_TITLE = 200;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc))[.!?](?=\s+[^a-z\s])|[。！？]/g;
const SHORTEST_TITLE = 20;

const splits = new WeakMap<RuleFile, RuleText[]>();

export function rulesOf(file: RuleFile): Rule[] {
  return splitOnce(file).map((text) => toRule(file, text));
}

/** The rule on these very lines, which need not be where the splitter would cut. */
export function ruleAt(file: RuleFile, from: number, to: number): Rule {
  const around = splitOnce(file).find((each) => each.from <= from && from <= each.to);
  if (around?.from === from && around.to === to) return toRule(file, around);
  const [prose = "", ...fenced] = file.lines
    .slice(from - 1, to)
    .join("\n")
    .split(/^\s*```.*$/m);
  const after = fenced.filter((_, place) => place % 2 === 1);
  const code = fenced
    .filter((_, place) => place % 2 === 0)
    .join("")
    .replace(/^\n+/, "")
    .trimEnd();
  const text = [prose, ...after]
    .join("\n")
    .replace(/^#+[ \t]+(.*?)[:#]*$/gm, "$1:")
    .replace(/(?<=[^\s.:;,])\n(?=[ \t]*(?:[-*+]|\d+[.)])\s)/g, ";\n")
    .replace(/^[ \t]*(?:[-*+>]|\d+[.)])\s+/gm, "");
  const parts = text.trim() === "" ? { text: code, code: "" } : { text, code };
  return toRule(file, { headings: [], lead: "", ...around, from, to, ...parts });
}

export function overlaps(a: Omit<Passage, "hash">, b: Omit<Passage, "hash">): boolean {
  return a.file === b.file && a.from <= b.to && b.from <= a.to;
}

function splitOnce(file: RuleFile): RuleText[] {
  const split = splits.get(file) ?? splitRules(file.lines.join("\n"));
  splits.set(file, split);
  return split;
}

function toRule({ path, lines, scope, named }: RuleFile, written: RuleText): Rule {
  const { from, to } = written;
  // A trigger is never masked, so it must be made from text that is.
  const [text = "", lead = "", code = ""] = [written.text, written.lead, written.code].map(maskSecrets);
  const derived = deriveWhen({ ...written, text, lead, code, scope });
  const opening = lead && plain(lead).replace(/[^.:：。]$/, "$&:");
  const description = `${opening} ${plain(text)}`.trim() || `The rule at ${path}:${from}`;
  const example = code && `\`\`\`\`\n${code}\n\`\`\`\``.replaceAll("````", code.includes("```") ? "````" : "```");
  const where = scope.length > 0 && `Applies to ${scope.map((glob) => `\`${glob}\``).join(", ")}.`;
  return {
    ...{ file: path, from, to, hash: hashLines(lines.slice(from - 1, to)), named },
    title: firstSentence(description, opening.length),
    description,
    body: [description, example, where].filter(Boolean).join("\n\n"),
    when: derived?.when,
    suggestsBlock: derived?.suggestsBlock ?? false,
  };
}

/** Emphasis and link targets say nothing to a model. Code spans stay as they are. */
function plain(markdown: string): string {
  return oneLine(
    markdown.replace(
      /(`[^`]*`)|\*\*(?![/*])|\[([^[\]]{1,200})\]\([^\s()]{1,500}\)/g,
      (_, code, label) => code ?? label ?? "",
    ),
  );
}

function firstSentence(text: string, after: number): string {
  const isInCode = (at: number): boolean => text.slice(0, at).split("`").length % 2 === 0;
  const ends = [...text.slice(0, LONGEST_TITLE).matchAll(SENTENCE_END)].map(({ index }) => index + 1);
  const end = ends.find((at) => at > after + SHORTEST_TITLE && !isInCode(at));
  if (end !== undefined || text.length <= LONGEST_TITLE) return text.slice(0, end);
  return `${text.slice(0, LONGEST_TITLE).replace(/\s\S{0,40}$|[\ud800-\udbff]$/, "")}…`;
}
