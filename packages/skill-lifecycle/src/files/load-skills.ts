import { type Diagnostic, MemError, type Storage, type StorageEntry } from "@mem/core";
import { checkSize, fileError, readText, toDiagnostic } from "@mem/core/internal";
import { parseSkillFile } from "@mem/core/internal/formats";
import { nearestNames } from "@mem/core/internal/text";
import { lacksProcedure } from "../procedure/skill-text.js";
import { nameWords, slugOf, withoutHash } from "../recognize/names.js";
import { FOLDERS, META_FILE, SKILL_FILE, type Stage } from "../workspace.js";
import { impliedMeta, type Meta, parseMeta } from "./meta.js";

export interface StoredSkill {
  name: string;
  stage: Stage;
  folder: string;
  path: string;
  text: string;
  description: string;
  needsProcedure: boolean;
  meta: Meta;
  /** What stands in for a missing `meta.json`. */
  impliedMeta?: string;
}

export interface LoadedSkills {
  /** Promoted, then drafts, then archived, and each skill once. */
  skills: StoredSkill[];
  /** Drafts whose promotion has begun, and copies of a draft that was promoted meanwhile. */
  unfinished: StoredSkill[];
  diagnostics: Diagnostic[];
}

type Folders = Map<string, StorageEntry[]>;

export async function loadSkills(storage: Storage): Promise<LoadedSkills> {
  const diagnostics: Diagnostic[] = [];
  // In the order in which skills travel, so that one on the move is seen twice rather than missed.
  const archived = await loadStage(storage, "archived", diagnostics);
  const drafts = await loadStage(storage, "draft", diagnostics);
  const promoted = await loadStage(storage, "promoted", diagnostics);
  const twins = new Map(promoted.map((skill) => [skill.name, skill.meta]));
  const isSuperseded = ({ name, meta }: StoredSkill): boolean => {
    const twin = twins.get(name);
    if (!twin || twin.created.getTime() !== meta.created.getTime()) return false;
    return (
      meta.promotedAt !== undefined ||
      (meta.sourceRun !== undefined && meta.sourceRun === twin.sourceRun && meta.runs.length === 0)
    );
  };
  return {
    skills: [...promoted, ...drafts.filter((draft) => !isSuperseded(draft)), ...archived],
    unfinished: drafts.filter((draft) => draft.meta.promotedAt || isSuperseded(draft)),
    diagnostics,
  };
}

/** `undefined` when it is not in that stage. Throws for a bad file. */
export async function loadSkill(storage: Storage, stage: Stage, name: string): Promise<StoredSkill | undefined> {
  return readSkill(storage, stage, name, await storage.list(`${FOLDERS[stage]}/${name}`));
}

/** By its name, with or without the hash. Only listed names are ever turned into paths. */
export function findSkill({ skills, diagnostics }: LoadedSkills, typed: string, preferred?: Stage): StoredSkill {
  const exact = skills.filter(({ name }) => name === typed);
  const lower = typed.toLowerCase();
  const loose = skills.filter(({ name }) =>
    [name, withoutHash(name), slugOf(name)].some((form) => form.toLowerCase() === lower),
  );
  const named = exact.length > 0 ? exact : loose;
  const matches = named.some(({ stage }) => stage === preferred)
    ? named.filter(({ stage }) => stage === preferred)
    : named;
  const names = [...new Set(matches.map(({ name }) => name))];
  if (names.length > 1)
    throw new MemError("ambiguous_skill", `"${typed}" could be ${names.join(" or ")}. Give the whole name.`);
  if (matches[0]) return matches[0];
  const broken = diagnostics.find(({ file }) => file.split("/")[2] === typed);
  if (broken) throw fileError(broken.code, broken.file, broken.message, broken.line);
  const near = nearestNames(
    typed.slice(0, 100),
    skills.map(({ name }) => name),
  );
  const hint = near.length > 0 ? `Did you mean ${near.join(" or ")}?` : "`mem skills list --all` shows them all.";
  throw new MemError("skill_not_found", `There is no skill named ${JSON.stringify(typed.slice(0, 100))}. ${hint}`);
}

async function loadStage(storage: Storage, stage: Stage, diagnostics: Diagnostic[]): Promise<StoredSkill[]> {
  const folders: Folders = new Map();
  for (const entry of await storage.list(FOLDERS[stage], { recursive: true })) {
    const [name = "", file, ...deeper] = entry.path.slice(FOLDERS[stage].length + 1).split("/");
    if (file !== undefined && deeper.length === 0) folders.set(name, [...(folders.get(name) ?? []), entry]);
  }
  const skills: StoredSkill[] = [];
  for (const [name, entries] of folders) {
    try {
      const skill = await readSkill(storage, stage, name, entries);
      if (skill) skills.push(skill);
    } catch (error) {
      diagnostics.push(toDiagnostic((MemError.is(error) && error.file) || `${FOLDERS[stage]}/${name}`, error));
    }
  }
  return skills;
}

/** A link could lead our writes into `skills/manual`. Only `skills` itself may be one. */
async function refuseLink(storage: Storage, folder: string): Promise<void> {
  if ((await storage.list("skills", { recursive: true })).every(({ linked }) => linked)) return;
  throw fileError(
    "invalid_skill",
    folder,
    "this skill is a symbolic link, so it is left alone. Replace it with a copy.",
  );
}

async function readSkill(
  storage: Storage,
  stage: Stage,
  name: string,
  entries: readonly StorageEntry[],
): Promise<StoredSkill | undefined> {
  const folder = `${FOLDERS[stage]}/${name}`;
  const [path, metaPath] = [`${folder}/${SKILL_FILE}`, `${folder}/${META_FILE}`];
  for (const entry of entries) if (entry.path === path || entry.path === metaPath) checkSize(entry.size, entry.path);
  if (entries.some((entry) => entry.linked && (entry.path === path || entry.path === metaPath)))
    await refuseLink(storage, folder);
  if (entries.length === 0) return undefined;
  const stored = await readText(storage, metaPath);
  const text = await readText(storage, path);
  // Listed and then gone: another process has moved it.
  if (stored === undefined && entries.some((entry) => entry.path === metaPath)) return undefined;
  if (text === undefined) {
    if ((await storage.list(folder)).length === 0) return undefined;
    throw fileError("invalid_skill", path, "this file is missing. Add it, or delete its folder.");
  }
  const implied =
    stored === undefined
      ? await impliedMeta(storage, folder, entries.find((entry) => entry.path === path)?.modifiedAt ?? new Date(0))
      : undefined;
  const file = parseSkillFile(text, path);
  return {
    name,
    stage,
    folder,
    path,
    text,
    description: file.description || nameWords(name),
    needsProcedure: lacksProcedure(file),
    meta: parseMeta(stored ?? implied ?? "", metaPath),
    impliedMeta: implied,
  };
}
