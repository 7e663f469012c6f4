import { normalizeText } from "../files/encoding.js";
import { baseName } from "../storage/paths.js";
import { foldKey, isRecord } from "../values.js";
import { parseFrontMatter } from "../yaml/front-matter.js";

/** What an auto-memory file says. Secrets are not masked here. */
export interface NoteContent {
  /** Default: the file's stem. It can be any text, such as a title. */
  name: string;
  /** Default: the first line of the body. */
  description: string;
  /** `user`, `feedback`, `project` or `reference`, as far as Claude Code writes them. */
  type?: string;
  body: string;
}

const LONGEST_FALLBACK = 200;

/** Reads a note with nested, flat or no front matter. Throws when the front matter is broken. */
export function parseAutoMemoryNote(text: string, file: string): NoteContent {
  const matter = parseFrontMatter(text, file);
  const body = (matter?.body ?? normalizeText(text)).trim();
  const metadata = matter?.fields.value("metadata");
  const nested = Object.entries(isRecord(metadata) ? metadata : {}).find(([key]) => foldKey(key) === "type")?.[1];
  const type = (typeof nested === "string" ? nested : matter?.fields.text("type"))?.trim().toLowerCase();
  const firstLine = (body.split("\n", 1)[0] ?? "").replace(/^#+ /, "").slice(0, LONGEST_FALLBACK);
  return {
    name: matter?.fields.text("name")?.trim() || baseName(file).replace(/\.md$/i, ""),
    description: matter?.fields.text("description")?.trim() || firstLine,
    ...(type && { type }),
    body,
  };
}

/** The files that a `MEMORY.md` points to, in lower case and in its order: by link, `[[name]]` or bare file name. */
export function parseAutoMemoryIndex(text: string): string[] {
  const references = text.matchAll(/\]\(<?([^()<>\n]{1,300})>?\)|\[\[([^[\]\n]{1,300})\]\]|[^\s[\]()`*"',:]+/g);
  const files = [...references].map(({ 0: word, 1: link, 2: name }) => {
    const target = name === undefined ? unescaped(link ?? word).replace(/#.*/, "") : `${name.replace(/\.md$/i, "")}.md`;
    return target.replace(/^\.\//, "").toLowerCase();
  });
  return [...new Set(files.filter((file) => file.endsWith(".md")))];
}

function unescaped(link: string): string {
  try {
    return decodeURIComponent(link);
  } catch {
    return link;
  }
}
