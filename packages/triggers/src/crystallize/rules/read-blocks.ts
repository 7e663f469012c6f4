/** A stretch of Markdown, with its lines counted from 1. */
export interface Block {
  kind: "heading" | "item" | "row" | "paragraph" | "fence";
  from: number;
  /** Without markers. Only a fence keeps its indentation. */
  lines: string[];
  /** A heading's level, or the indentation of anything else. */
  depth: number;
  /** A fence's language. */
  language?: string;
}

const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})\s*([\w+#-]*)/;
const HEADING = /^(#{1,6})\s+(?=\S)/;
const MARKER = /^(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const RULER = /^[-=*_|:\s]{3,}$/;

export function readBlocks(markdown: string): Block[] {
  const lines = markdown.split("\n");
  const blocks: Block[] = [];
  let open: Block | undefined;
  let isInComment = false;
  for (let at = frontMatterLength(lines); at < lines.length; at++) {
    const shown = withoutComments(lines[at] ?? "", isInComment);
    isInComment = shown.isInComment;
    const text = shown.text.trim().replace(/^(?:> ?){1,9}/, "");
    const start = { from: at + 1, depth: shown.text.length - shown.text.trimStart().length };
    const [fence, heading, marker] = [FENCE, HEADING, MARKER].map((pattern) => pattern.exec(text));
    const previous = open;
    open = undefined;
    if (fence) {
      const { end, isClosed } = fenceEnd(lines, at, fence[1] ?? "");
      blocks.push({ ...start, kind: "fence", lines: lines.slice(at + 1, end), language: fence[2]?.toLowerCase() });
      at = isClosed ? end : end - 1;
    } else if (heading) {
      blocks.push({
        ...start,
        kind: "heading",
        lines: [text.slice(heading[0].length)],
        depth: heading[1]?.length ?? 1,
      });
    } else if (RULER.test(text)) {
      // The line above is a table's header, or an underlined heading.
      if (text.includes("|") && blocks.at(-1)?.kind === "row") blocks.pop();
      else if (previous?.kind === "paragraph" && previous.lines.length === 1) {
        Object.assign(previous, { kind: "heading", depth: text.startsWith("=") ? 1 : 2 });
      }
    } else if (text.startsWith("|")) {
      const cells = text.split(/(?<!\\)\|/).map((cell) => cell.trim());
      blocks.push({ ...start, kind: "row", lines: [cells.filter(Boolean).join(" — ")] });
    } else if (previous && !marker && text !== "") {
      previous.lines.push(text);
      open = previous;
    } else if (text !== "") {
      open = { ...start, kind: marker ? "item" : "paragraph", lines: [text.slice(marker?.[0].length)] };
      blocks.push(open);
    }
  }
  return blocks;
}

function frontMatterLength(lines: readonly string[]): number {
  if (lines[0]?.trim() !== "---") return 0;
  return lines.findIndex((line, at) => at > 0 && line.trim() === "---") + 1;
}

function withoutComments(line: string, startsInComment: boolean): { text: string; isInComment: boolean } {
  let [text, isInComment] = ["", startsInComment];
  for (const part of line.split(/(`[^`]*`|<!--|-->)/)) {
    if (isInComment) isInComment = !part.includes("-->");
    else if (part === "<!--") isInComment = true;
    else text += part;
  }
  return { text, isInComment };
}

/** A fence that was left open ends where the next one opens, or else at the first section after it. */
function fenceEnd(lines: readonly string[], start: number, mark: string): { end: number; isClosed: boolean } {
  let section: number | undefined;
  for (let at = start + 1; at < lines.length; at++) {
    const text = lines[at]?.trim() ?? "";
    if (text.startsWith(mark)) {
      const isClosed = !FENCE.exec(text)?.[2];
      return { end: isClosed ? at : (section ?? at), isClosed };
    }
    if (/^#{2,6} /.test(text) && lines[at - 1] === "") section ??= at;
    // Looking no further keeps a file of many open fences linear.
    if (section !== undefined && at - section > 200) break;
  }
  return { end: section ?? lines.length, isClosed: false };
}
