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
const LONGEST_LABEL = 40;
const SHELL = /^(?:bash|sh|shell|zsh|console|powershell)$/;
const POINTER = /^(?:(?:see|read|also) )?(?:@\S+|\[[^\]]*\]\([^)]*\))\.?$/i;
const COMMAND = /`[a-z.][\w./-]{0,60} [^`]{1,200}`|\b(?:[Pp]ackage [Mm]anager|[Ff]ormatter|[Ll]inter)\W{1,5}`?\w/;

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
      continue;
    }
    const [previous, next] = [blocks[at - 1], blocks[at + 1]];
    const place = { headings: headings.map(textOf), code: "" };
    if (block.kind === "fence") {
      const lead = previous && introduces(previous) ? textOf(previous) : "";
      if (!previous || !owns(previous, block))
        for (const list of commandLists(block)) rules.push({ ...list, ...place, lead });
      continue;
    }
    const startsTable = block.kind === "row" && previous?.kind === "item";
    leads = leads
      .filter(({ kind, depth }) => depth < block.depth || (kind === "paragraph" && block.kind !== kind && !startsTable))
      .slice(-9);
    const lead = textOf(leads.at(-1));
    if (block.kind === "item" || introduces(block)) leads.push(block);
    const example = next && owns(block, next) ? next : undefined;
    // A longer example is read too, but not cited.
    const code =
      next?.kind === "fence" && (example || !SHELL.test(next.language ?? "")) ? next.lines.slice(0, 60).join("\n") : "";
    // A short label is only the lead of what follows it.
    if (code === "" && introduces(block) && textOf(block).length < LONGEST_LABEL && next?.kind !== "paragraph")
      continue;
    for (let start = 0; start < block.lines.length; start += MOST_LINES) {
      const lines = block.lines.slice(start, start + MOST_LINES);
      const text = lines.join(" ");
      const runs = COMMAND.test(text) || (example !== undefined && commandLists(example).length > 0);
      if (POINTER.test(text) || !(runs || isInstruction(text) || (introducesOrders(lead) && text.length > 2))) continue;
      const from = block.from + start;
      const to = example ? example.from + example.lines.length : from + lines.length - 1;
      rules.push({ from, to, text, ...place, lead, code });
    }
  }
  return rules;
}

function introduces(block: Block): boolean {
  return block.kind !== "fence" && block.kind !== "heading" && /[:：]\W{0,3}$/.test(textOf(block).slice(-4));
}

function introducesOrders(lead: string): boolean {
  return /[:：]\W{0,3}$/.test(lead.slice(-4)) && isInstruction(`${lead} `);
}

/** Whether a fence is the example of the text before it, and short enough to be cited with it. */
function owns(text: Block, fence: Block): boolean {
  const isText = text.kind === "item" || text.kind === "paragraph";
  return isText && fence.kind === "fence" && fence.from + fence.lines.length - text.from <= MOST_LINES;
}

/** The commands of a shell block with their comments, in the groups that blank lines make. */
function commandLists({ from, lines, language = "" }: Block): Pick<RuleText, "from" | "to" | "text">[] {
  if (!SHELL.test(language)) return [];
  const groups: { from: number; lines: string[] }[] = [];
  for (const [at, line] of lines.map((each) => each.trim()).entries()) {
    if (line === "") continue;
    const last = groups.at(-1);
    if (last && lines[at - 1]?.trim() && last.lines.length < MOST_LINES) last.lines.push(line);
    else groups.push({ from: from + 1 + at, lines: [line] });
  }
  return groups
    .filter((group) => group.lines.some((line) => !line.startsWith("#")))
    .map((group) => ({
      from: group.from,
      to: group.from + group.lines.length - 1,
      text: group.lines.map(asProse).join(" "),
    }));
}

function asProse(line: string): string {
  if (line.startsWith("#")) return `${line.replace(/^#+ ?|[.:]$/g, "")}:`;
  const [command = "", comment] = line.replace(/^\$ /, "").split(" # ");
  return `\`${command.trim()}\`${comment ? ` (${comment})` : ""}.`;
}

function textOf(block: Block | undefined): string {
  return block?.lines.slice(0, MOST_LINES).join(" ").slice(0, 1000) ?? "";
}
