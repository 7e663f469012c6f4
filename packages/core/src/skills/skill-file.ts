import { normalizeText } from "../files/encoding.js";
import { baseName, folderOf } from "../storage/paths.js";
import { parseFrontMatter } from "../yaml/front-matter.js";

/** A `SKILL.md` file. */
export interface SkillFile {
  name: string;
  description: string;
  path: string;
  body: string;
  /** The whole front matter. Empty for the original extractor's files, which have none. */
  data: Record<string, unknown>;
}

/** Without front matter, the folder gives the name and the first paragraph the description. Throws for bad YAML. */
export function parseSkillFile(text: string, path: string): SkillFile {
  const frontMatter = parseFrontMatter(text, path);
  const body = (frontMatter?.body ?? normalizeText(text)).trim();
  const firstParagraph = body.split(/\n\s*\n/).find((paragraph) => !paragraph.startsWith("#")) ?? "";
  return {
    name: frontMatter?.fields.text("name")?.trim() || baseName(folderOf(path)),
    description: frontMatter?.fields.text("description")?.trim() || firstParagraph.replace(/\s+/g, " "),
    path,
    body,
    data: frontMatter?.data ?? {},
  };
}
