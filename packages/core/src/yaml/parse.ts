import { type Document, isMap, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { fileError } from "../diagnostic.js";
import { messageOf } from "../errors.js";
import { normalizeText } from "../files/encoding.js";
import { LIMITS } from "../limits.js";
import { foldKey } from "../values.js";

/** Where YAML text came from, for error messages. */
export interface YamlOrigin {
  file: string;
  /** The line of the file on which the YAML starts. Default: 1. */
  firstLine?: number;
}

/** A top-level key, with the 0-based lines of the YAML text that it covers. */
interface YamlEntry {
  key: string;
  firstLine: number;
  lastLine: number;
  /** The text of a scalar value as it was typed, such as `True` or `null`. */
  spelling?: string;
  /** What follows the value on its last line: a comment, with the spaces before it. */
  comment: string;
}

export interface YamlMap {
  data: Record<string, unknown>;
  /** Keyed by `foldKey`, so look-ups ignore letter case. */
  entries: Map<string, YamlEntry>;
}

const CONFLICT_MARKER = /^(?:<{7}|>{7})(?: |$)/m;
const UNQUOTED_VALUE = /^([\w-]+:[ \t]+)([^\s"'[{|>&#].*)$/gm;
const TOO_DEEP = new RegExp(`^(?: {${LIMITS.nestingDepth * 8}}| *(?:[-?] +){${LIMITS.nestingDepth}})`, "m");

/** Parses a YAML mapping. Dates stay text, and so do numbers that would not print back the same, such as `06531e8`. */
export function parseYamlMap(source: string, { file, firstLine = 1 }: YamlOrigin): YamlMap {
  const fail = (message: string, line = 0, cause?: unknown): never => {
    throw fileError("invalid_yaml", file, message, firstLine + line, cause);
  };
  const typed = withPlainSpaces(normalizeText(source));
  if (typed.length > LIMITS.yamlCharacters) fail(`the YAML is over ${LIMITS.yamlCharacters} characters. Shorten it.`);
  const marker = CONFLICT_MARKER.exec(typed);
  if (marker)
    fail("it holds git conflict markers. Resolve the merge.", typed.slice(0, marker.index).split("\n").length - 1);
  if (TOO_DEEP.test(typed) || opensTooMany(typed))
    fail(`the YAML is nested over ${LIMITS.nestingDepth} deep. Flatten it.`);

  const asTyped = parse(typed);
  const { document, lineAt, text } = asTyped.document.errors.length === 0 ? asTyped : parse(repaired(typed));
  const [error] = document.errors;
  if (error) fail(`the YAML is not valid: ${error.message}. Correct that line.`, lineAt(error.pos[0]), error);
  if (document.contents === null) return { data: {}, entries: new Map() };
  if (!isMap(document.contents)) return fail('expected lines of the form "key: value".');

  const entries = new Map<string, YamlEntry>();
  for (const { key, value } of document.contents.items) {
    if (!isScalar(key)) continue;
    const end = Math.max(key.range[1], value?.range[1] ?? 0);
    const entry: YamlEntry = {
      key: String(key.value),
      firstLine: lineAt(key.range[0]),
      lastLine: lineAt(end - 1),
      spelling: isScalar(value) ? value.source : undefined,
      comment: text[end - 1] === "\n" ? "" : (/^[ \t]+#.*/.exec(text.slice(end, end + 1000))?.[0] ?? ""),
    };
    if (entries.has(foldKey(entry.key))) fail(`"${entry.key}" is set twice. Keep one.`, entry.firstLine);
    entries.set(foldKey(entry.key), entry);
  }

  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
    },
  });
  try {
    return { data: document.toJS({ maxAliasCount: LIMITS.yamlAliases }), entries };
  } catch (cause) {
    return fail(`the YAML aliases cannot be expanded: ${messageOf(cause)}. Write the values out.`, 0, cause);
  }
}

function parse(text: string): { document: Document.Parsed; lineAt: (offset: number) => number; text: string } {
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys is quadratic.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false, logLevel: "error" });
  return { document, lineAt: (offset) => lineCounter.linePos(offset).line - 1, text };
}

/** Text copied from a web page has no-break spaces, which YAML would take for part of a key. */
function withPlainSpaces(text: string): string {
  if (!text.includes("\u00a0")) return text;
  return text.replace(/^[ \t\u00a0]*(?:-[ \u00a0]+)?(?:[\w-]+:\u00a0+)?/gm, (start) => start.replaceAll("\u00a0", " "));
}

/** Mends the two slips that people make most, without moving a line: tab indents, and prose left unquoted. */
function repaired(text: string): string {
  return text
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "))
    .replace(UNQUOTED_VALUE, (line, key: string, value: string) =>
      /: |:$|^[`@%*]/.test(value) ? key + JSON.stringify(value.trimEnd()) : line,
    );
}

function opensTooMany(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(/"(?:[^"\\\n]|\\.){0,10000}"|[[\]{}]/g)) {
    if (token === "[" || token === "{") depth++;
    else if (token.length === 1 && depth > 0) depth--;
    if (depth > LIMITS.nestingDepth) return true;
  }
  return false;
}
