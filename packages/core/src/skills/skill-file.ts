import { normalizeText } from "../files/encoding.js";
import { baseName, folderOf } from "../storage/paths.js";
import { oneLine } from "../strings.js";
import { foldKey } from "../values.js";
import { type FrontMatter, parseFrontMatter } from "../yaml/front-matter.js";

/** Opens the paragraph that stands in for a draft's steps. */
export const NO_STEPS_YET = "This skill needs a procedure.";

/** A `SKILL.md` file. */
export interface SkillFile {
  name: string;
  description: string;
  path: string;
  body: string;
  /** The whole front matter. Empty for the original extractor's files, which have none. */
  data: Record<string, unknown>;
}

/** A top-level key, with the indented lines and list items below it. */
const FIELD = /^([\w-]+):(.*(?:\n(?:[ \t].*|- .*|(?=\n)))*)/gm;

/**
 * Without front matter, the folder gives the name and the first paragraph the description.
 * Throws for front matter that is not closed, or whose name or description cannot be read.
 */
export function parseSkillFile(text: string, path: string): SkillFile {
  const frontMatter = parseLeniently(text, path);
  const body = (frontMatter?.body ?? normalizeText(text)).trim();
  const firstParagraph = body.split(/\n\s*\n/).find((paragraph) => !paragraph.startsWith("#")) ?? "";
  return {
    name: frontMatter?.fields.text("name")?.trim() || baseName(folderOf(path)),
    description: frontMatter?.fields.text("description")?.trim() || oneLine(firstParagraph),
    path,
    body,
    data: frontMatter?.data ?? {},
  };
}

/** Hosts load a skill with `argument-hint: [page] [--strict]`, which is not YAML. Such a field is read as text. */
function parseLeniently(text: string, path: string): FrontMatter | undefined {
  try {
    return parseFrontMatter(text, path);
  } catch {
    return parseFrontMatter(withFieldsQuoted(text), path);
  }
}

/** The same lines, with quotes around each value that is not YAML. Editing the front matter needs that. */
export function withFieldsQuoted(text: string): string {
  const [, head, rest] = /^(\s*---[^\n]*\n[\s\S]*?)(\n---[\s\S]*)$/.exec(normalizeText(text)) ?? [];
  const quoted = head?.replace(FIELD, quotedIfInvalid);
  return quoted === head ? text : `${quoted}${rest}`;
}

function quotedIfInvalid(field: string, key: string, value: string): string {
  try {
    parseFrontMatter(`---\n${field}\n---\n`, "");
    return field;
  } catch {
    // A name or description that opens a quote or a list is damaged. One that only holds a colon is not.
    if (["name", "description"].includes(foldKey(key)) && /^\s*["'[{&*!|>]/.test(value)) return field;
    const lineFeeds = value.replace(/[^\n]/g, "");
    return `${key}: ${JSON.stringify(oneLine(value))}${lineFeeds}`;
  }
}
