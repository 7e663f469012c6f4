import type { WorkFile } from "../../work-file.js";
import { withoutPrompts } from "./prompts.js";
import { yamlAsMarkdown } from "./yaml-as-markdown.js";

const LONGEST_LINE = 2000;
const MARKDOWN = /\.(?:md|mdx|mdc|markdown)$|(?:^|\/)[^./]+$/i;
const YAML = /\.ya?ml$/i;
const PLAIN = /\.(?:txt|text|log|rst|adoc)$/i;

const INJECTED = "memory|memories|system(?:[-_](?:reminder|prompt))?|relevant[-_]memories";
const PASTED = "tool[-_](?:result|output)|function_results|stdout|stderr|script|style";
const FOREIGN_OPENING = new RegExp(`<!--|<(${INJECTED}|${PASTED})(?=[\\s>]|$)`, "i");
const INJECTED_MARK = /^[\s>*+-]*\[(?:synapsys|memory):/i;
const FENCE = /^[\s>]*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,})/;
const LONE_TAG = /^\s*<(\/?)([a-z][\w-]*)(?:\s[^<>]*)?>\s*$/;
const TAG_AT_EDGE = /^\s*<[a-z][\w-]*(?:\s[^<>]*)?>|<\/[a-z][\w-]*>$/g;
const TOO_DEEP = /^(?:\s{0,8}(?:>|[-*+] |\d{1,9}[.)] )){9}|^\s{48}/;
const ESCAPED_LINE_BREAK = /&(?:#0*1[03]|#x0*[ad]|NewLine);/gi;
const LOG_PREFIX = /^(?:\[?\d[\d:./TZ+-]{4,}\]?\s+){1,2}(?:\[?(?:INFO|WARN|WARNING|ERROR|DEBUG|NOTE)\]?:?\s+)?/;

/**
 * The author's own prose as Markdown, line for line, so that line numbers hold.
 * Code, comments, prompts, tool output and injected memories become blank lines; data and source files give nothing.
 */
export function prepareLines({ path, text }: WorkFile): string[] {
  if (![MARKDOWN, YAML, PLAIN].some((kind) => kind.test(path))) return [];
  const lines = withoutForeignText(withoutPrompts({ path, text }).map((line) => line.slice(0, LONGEST_LINE).trimEnd()));
  if (YAML.test(path)) return yamlAsMarkdown(lines).map(forParser);
  if (PLAIN.test(path)) return lines.map((line) => forParser(line.replace(LOG_PREFIX, "- ")));
  const end = frontMatterEnd(lines);
  return [...yamlAsMarkdown(lines.slice(0, end)), ...tagsAsHeadings(lines.slice(end))].map(forParser);
}

/** Removes what would overflow the parser's stack, or add a line that the file does not have. */
function forParser(line: string): string {
  return TOO_DEEP.test(line) ? "" : line.replace(ESCAPED_LINE_BREAK, " ");
}

function frontMatterEnd(lines: readonly string[]): number {
  const start = lines.findIndex((line) => line !== "");
  return lines[start] === "---" ? lines.indexOf("---", start + 1) + 1 : 0;
}

function withoutForeignText(lines: readonly string[]): string[] {
  let fence: string | undefined;
  let closing: string | undefined;
  let marked = false;
  return lines.map((line) => {
    const marker = closing ? undefined : FENCE.exec(line)?.[1];
    if (fence) {
      if (marker?.startsWith(fence) && line.endsWith(marker)) fence = undefined;
      return "";
    }
    fence = marker;
    // An injected memory with no closing tag runs to the next heading or rule.
    marked = INJECTED_MARK.test(line) || (marked && !/^(?:#{1,6} |---)/.test(line));
    if (fence || marked) return "";
    let kept = "";
    for (let rest = line; ; ) {
      if (closing) {
        const end = rest.toLowerCase().indexOf(closing);
        if (end < 0) return kept;
        rest = rest.slice(end + closing.length);
      }
      const opening = FOREIGN_OPENING.exec(rest.replace(/`[^`]*`/g, (code) => "x".repeat(code.length)));
      closing = opening ? (opening[1] ? `</${opening[1].toLowerCase()}>` : "-->") : undefined;
      if (!opening) return kept + rest;
      kept += rest.slice(0, opening.index);
      rest = rest.slice(opening.index);
    }
  });
}

/** Some plans use XML tags as sections. A parser would take their content for raw HTML or indented code. */
function tagsAsHeadings(lines: readonly string[]): string[] {
  let open = 0;
  return lines.map((line) => {
    const [, slash, name] = LONE_TAG.exec(line) ?? [];
    if (name) {
      open = Math.max(0, open + (slash ? -1 : 1));
      return slash ? "######" : `###### ${name.replace(/[_-]/g, " ")}`;
    }
    const bare = /^\s*</.test(line) ? line.replace(TAG_AT_EDGE, "") : line;
    return open > 0 ? bare.replace(/^ {1,4}/, "") : bare;
  });
}
