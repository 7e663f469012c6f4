import matter from "gray-matter";
import { fileError } from "../diagnostic.js";
import { normalizeText } from "../files/encoding.js";
import { readFields, type YamlFields } from "./fields.js";
import { parseYamlMap, type YamlMap } from "./parse.js";
import { editYamlMap } from "./write.js";

/** A Markdown file cut in parts. `opening + yaml + closing + body` is its normalised text. */
interface Sections {
  opening: string;
  yaml: string;
  closing: string;
  body: string;
}

export interface FrontMatter extends YamlMap {
  fields: YamlFields;
  body: string;
  /** The 1-based line of the file on which the body starts. */
  bodyLine: number;
}

// Only a bare `---` or `---yaml` opens front matter. gray-matter would evaluate `---js`.
const OPENING = /^\s*---[ \t]*(?:ya?ml[ \t]*)?\n/i;
const CLOSING = /^---[ \t]*(?:\n|$)/;

const refuseCode = (): never => {
  throw new Error("Front matter is never evaluated.");
};
// Passing options also keeps gray-matter away from its global cache. The YAML itself is left to `yaml`,
// which keeps comments and date strings.
const SPLIT_ONLY = { engines: { yaml: () => ({}), js: refuseCode, javascript: refuseCode } };

/** `undefined` when the file has no front matter. Throws when it is unclosed or not valid YAML. */
export function parseFrontMatter(source: string, file: string): FrontMatter | undefined {
  const sections = split(source, file);
  if (!sections) return undefined;
  const { opening, yaml, closing, body } = sections;
  const origin = { file, firstLine: lineAfter(opening) };
  const map = parseYamlMap(yaml, origin);
  return { ...map, fields: readFields(map, origin), body, bodyLine: lineAfter(opening + yaml + closing) };
}

/** Sets front matter keys, and the body if one is given. Every other line stays as it is. */
export function editFrontMatter(
  source: string,
  file: string,
  changes: Readonly<Record<string, unknown>>,
  body?: string,
): string {
  const sections = split(source, file) ?? { opening: "---\n", yaml: "", closing: "---\n", body: normalizeText(source) };
  const yaml = editYamlMap(sections.yaml, changes, { file, firstLine: lineAfter(sections.opening) });
  if (body === undefined) return sections.opening + yaml + sections.closing + sections.body;
  const content = normalizeText(body).replace(/^\n+/, "").trimEnd();
  return `${sections.opening}${yaml}---\n${content === "" ? "" : `\n${content}\n`}`;
}

function split(source: string, file: string): Sections | undefined {
  const text = normalizeText(source);
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return undefined;
  const rest = text.slice(opening.length);
  // gray-matter's `matter` starts at the opening line's line feed and stops before the closing line's.
  const yaml = rest.slice(0, matter(`---\n${rest}`, SPLIT_ONLY).matter.length);
  const closing = CLOSING.exec(rest.slice(yaml.length))?.[0];
  if (closing === undefined) {
    const message =
      'the front matter that starts here is never closed. Add a line holding only "---" after its last field.';
    throw fileError("invalid_front_matter", file, message, lineAfter(opening) - 1);
  }
  return { opening, yaml, closing, body: rest.slice(yaml.length + closing.length) };
}

function lineAfter(text: string): number {
  return text.split("\n").length;
}
