import { oneLine } from "@mem/core/internal";
import type { Nodes, Paragraph, Table } from "mdast";
import { chunksOf } from "./chunks.js";
import { startsWithLabel } from "./labels.js";

/** A paragraph or list item. Its text keeps code spans and line breaks, and no other markup. */
export interface Prose {
  kind: "prose";
  line: number;
  /** The bold words that open it, which `text` leaves out. */
  lead: string;
  text: string;
  /** 0 outside lists. */
  depth: number;
  checkbox: boolean;
  quoted: boolean;
}

export interface Row {
  kind: "row";
  line: number;
  cells: { header: string; text: string }[];
}

export type Block = Prose | Row | { kind: "heading"; level: number; text: string };
export type ParseMarkdown = (text: string) => Nodes;

const BOLD_START = "\uE000";
const BOLD_END = "\uE001";
const BOLD_MARKS = /[\uE000\uE001]/g;
const BOLD_LEAD = /^[^\p{L}\p{N}`\uE000]{0,4}\uE000([^\uE001]*)\uE001( \([^()]*\))?(\s*[:.—–-]\s+|\s*:)?/u;
const CHECKBOX = /^\[[ xX~-]\]\s+/;
const DEEPEST = 40;

/** Loaded on first use: the parser takes longer to import than the rest of the package. */
export async function loadParser(): Promise<ParseMarkdown> {
  const [{ fromMarkdown }, { gfmTableFromMarkdown }, { gfmTable }] = await Promise.all([
    import("mdast-util-from-markdown"),
    import("mdast-util-gfm-table"),
    import("micromark-extension-gfm-table"),
  ]);
  const tables = { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] };
  return (text) => fromMarkdown(text, text.includes("|") ? tables : undefined);
}

export function* blocksOf(lines: readonly string[], parse: ParseMarkdown): Generator<Block> {
  for (const { text, offset } of chunksOf(lines)) yield* walk(parse(text), { offset, depth: 0, quoted: false });
}

interface WalkPosition {
  offset: number;
  depth: number;
  quoted: boolean;
}

function* walk(node: Nodes, place: WalkPosition): Generator<Block> {
  if (node.type === "heading") yield { kind: "heading", level: node.depth, text: plainText(node) };
  else if (node.type === "paragraph") yield* proseOf(node, place);
  else if (node.type === "table") yield* rowsOf(node, place);
  else if ("children" in node && place.depth < DEEPEST) {
    const quoted = place.quoted || node.type === "blockquote";
    for (const [index, child] of node.children.entries()) {
      const deeper = node.type === "list" || (node.type === "listItem" && index > 0 && child.type !== "list");
      yield* walk(child, { ...place, quoted, depth: place.depth + Number(deeper) });
    }
  }
}

/** Authors often put `**Decision**: …` and `**Rationale**: …` on adjacent lines, which is one paragraph to a parser. */
function* proseOf(node: Paragraph, { offset, depth, quoted }: WalkPosition): Generator<Prose> {
  const lines = inlineText(node, 0).split("\n");
  let start = 0;
  for (let end = 1; end <= lines.length; end++) {
    const next = lines[end];
    if (next !== undefined && !BOLD_LEAD.exec(next)?.[3]?.trim() && !startsWithLabel(next.replace(BOLD_MARKS, "")))
      continue;
    const whole = lines.slice(start, end).join("\n");
    const line = offset + (node.position?.start.line ?? 1) + start;
    const checkbox = CHECKBOX.test(whole);
    yield { kind: "prose", line, ...splitLead(whole.replace(CHECKBOX, "")), depth, checkbox, quoted };
    start = end;
  }
}

function splitLead(text: string): { lead: string; text: string } {
  const [opening = "", bold = "", , separator] = BOLD_LEAD.exec(text) ?? [];
  // Bold words that are merely the start of a sentence stay in it.
  const endsLine = opening !== "" && /^ *(?:\n|$)/.test(text.slice(opening.length));
  if (separator === undefined && !endsLine && !/[:.!]$/.test(bold))
    return { lead: "", text: text.replace(BOLD_MARKS, "") };
  const lineBreaks = opening.replace(/[^\n]/g, "");
  const lead = bold.replace(BOLD_MARKS, "").replace(/\s+/g, " ").replace(/[:.]$/, "");
  return { lead, text: lineBreaks + text.slice(opening.length).replace(BOLD_MARKS, "") };
}

function* rowsOf({ children: [head, ...rows] }: Table, { offset }: WalkPosition): Generator<Row> {
  const headers = head?.children.map(plainText) ?? [];
  for (const row of rows) {
    const cells = row.children.map((cell, index) => ({ header: headers[index] ?? "", text: plainText(cell) }));
    yield { kind: "row", line: offset + (row.position?.start.line ?? 1), cells };
  }
}

function plainText(node: Nodes): string {
  return oneLine(inlineText(node, 0).replace(BOLD_MARKS, ""));
}

function inlineText(node: Nodes, depth: number): string {
  if (node.type === "inlineCode") return node.value.includes("`") ? `\`\` ${node.value} \`\`` : `\`${node.value}\``;
  if (node.type === "break") return "\n";
  if (node.type === "html" && /^<br\b/i.test(node.value)) return " ";
  if ("value" in node) return node.value;
  if (!("children" in node) || depth > DEEPEST) return "";
  const text = node.children.map((child) => inlineText(child, depth + 1)).join("");
  return node.type === "strong" ? BOLD_START + text + BOLD_END : text;
}
