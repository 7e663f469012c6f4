import type { StorageEntry } from "@mem/core";
import { baseName, folderOf, foldKey, type ParseListed, parseBoolean, readText } from "@mem/core/internal";
import { NO_STEPS_YET, parseSkillFile } from "@mem/core/internal/formats";
import { checkedName } from "../log/check-input.js";
import type { Report } from "./plugins.js";
import type { Source } from "./sources.js";

/** What routing needs of a `SKILL.md`. */
export interface SkillHead {
  /** As the front matter has it. */
  name: string;
  description: string;
  path: string;
  userOnly: boolean;
  builtIn: boolean;
  lacksSteps: boolean;
  hasFrontMatter: boolean;
}

const DEEPEST = 3;
const INSTALL_MARK = "<!-- Written by `mem install`";
/** Codex's way to keep a skill for people. */
const POLICY = { file: "agents/openai.yaml", userOnly: /^[^#\n]*\ballow_implicit_invocation["']?:\s*false\b/m };

export async function readSource(source: Source, parseListed: ParseListed, report: Report): Promise<SkillHead[]> {
  const { storage, root, scope, isOneSkill } = source;
  const listed = await storage.list(root, { recursive: !isOneSkill }).catch((error) => report(root, error));
  const entries = skillFilesIn(source, listed ?? []);
  if (entries.length === 0) return [];
  const paths = new Set(listed?.map(({ path }) => path));
  const heads: SkillHead[] = [];
  for (const file of await parseListed({ kind: `skill heads ${scope} ${root}`, storage, entries, parse: parseHead })) {
    if ("error" in file) {
      report(file.path, file.error);
      continue;
    }
    const [head, folder] = [file.value, folderOf(file.path)];
    // The original extractor promotes a template, which has no front matter.
    if (head.lacksSteps || (!head.hasFrontMatter && paths.has(`${folder}/promotion.json`))) continue;
    const policy = `${folder}/${POLICY.file}`;
    const text = isOneSkill || paths.has(policy) ? await readText(storage, policy).catch(() => "") : "";
    heads.push({ ...head, userOnly: head.userOnly || POLICY.userOnly.test(text ?? "") });
  }
  return heads;
}

function parseHead(text: string, path: string): SkillHead {
  const { name, description, data, body } = parseSkillFile(text, path);
  const fields = Object.entries(data);
  const reserved = fields.find(([key]) => foldKey(key) === foldKey("disable-model-invocation"));
  return {
    name: checkedName(name, "skill's name"),
    description,
    path,
    userOnly: parseBoolean(reserved?.[1]) === true,
    builtIn: body.includes(INSTALL_MARK),
    hasFrontMatter: fields.length > 0,
    lacksSteps: body.split("\n").some((line) => line.startsWith(NO_STEPS_YET)),
  };
}

function skillFilesIn({ root, isVersioned }: Source, listed: readonly StorageEntry[]): StorageEntry[] {
  const files = listed.filter(({ path }) => baseName(path).toLowerCase() === "skill.md");
  const folders = new Set(files.map(({ path }) => folderOf(path)));
  const skills = files.filter(({ path }) => isSkillFolder(root, folderOf(path), folders));
  if (!isVersioned) return skills;
  const [newest] = skills.toSorted((a, b) => +b.modifiedAt - +a.modifiedAt);
  const version = newest?.path.slice(0, newest.path.indexOf("/", root.length + 1) + 1) ?? "";
  return skills.filter(({ path }) => path.startsWith(version));
}

/** Leaves out hidden folders, drafts, and a skill's own examples and dependencies. */
function isSkillFolder(root: string, folder: string, skillFolders: ReadonlySet<string>): boolean {
  const parts = folder === root ? [] : folder.slice(root.length + 1).split("/");
  if (parts.length > DEEPEST || parts.some((part) => /^\.|^(?:node_modules|auto-draft|archive-draft)$/.test(part)))
    return false;
  return !parts.some((_, depth) => depth > 0 && skillFolders.has([root, ...parts.slice(0, depth)].join("/")));
}
