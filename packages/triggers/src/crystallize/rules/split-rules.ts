import { isInstruction } from "./is-instruction.js";
import { type Block, readBlocks } from "./read-blocks.js";

/** One rule of a Markdown file. */
export interface RuleText {
  /** Its first and last lines, counted from 1. */
  from: number;
  to: number;
  /** Its Markdown on one line, with no list marker. */
  text: string;
  /** The headings above it, outermost first. */
  headings: string[];
  /** A parent bullet, or a line such as "Never:" that introduces its list. Else empty. */
  lead: string;
  /** A fenced example that belongs to it. Else empty. */
  code: string;
}

const MOST_LINES = 10;
const POINTER = /^(?:(?:see|read|also) )?(?:@\S+|\[[^\]]*\]\([^)]*\))\.?$/i;
const COMMAND = /`[a-z.][\w./-]* [^`]+`/;

/** The rules and lessons of a Markdown text, without what only describes. */
export function splitRules(markdown: string): RuleText[] {
  const blocks = readBlocks(markdown);
  const rules: RuleText[] = [];
  let headings: Block[] = [];
  let leads: Block[] = [];
  for (const [at, block] of blocks.entries()) {
    if (block.kind === "heading") {
      headings = [...headings.filter(({ depth }) => depth < block.depth), block];
      leads = [];
    }
    if (block.kind === "heading" || block.kind === "fence") continue;
    const next = blocks[at + 1];
    leads = leads.filter(({ kind, depth }) => depth < block.depth || (kind === "paragraph" && block.kind !== kind));
    const context = { headings: headings.map(textOf), lead: textOf(leads.at(-1)) };
    const introduces = /[:：]\W{0,3}$/.test(textOf(block).slice(-4));
    if (block.kind === "item" || introduces) leads.push(block);
    if (introduces && (next?.kind === "item" || next?.kind === "row") && textOf(block).length < 40) continue;
    for (let start = 0; start < block.lines.length; start += MOST_LINES) {
      const lines = block.lines.slice(start, start + MOST_LINES);
      const text = lines.join(" ");
      const code = next?.kind === "fence" ? next.lines.join("\n") : "";
      if (POINTER.test(text) || !(isInstruction(text) || isInstruction(context.lead) || COMMAND.test(text))) continue;
      rules.push({ from: block.from + start, to: block.from + start + lines.length - 1, text, ...context, code });
    }
  }
  return rules;
}

function textOf(block: Block | undefined): string {
  return block?.lines.slice(0, MOST_LINES).join(" ").slice(0, 1000) ?? "";
}
