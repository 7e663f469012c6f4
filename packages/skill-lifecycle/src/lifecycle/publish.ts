import { decodeLeniently, HOST_SKILL_FOLDERS, isRecord, messageOf } from "@mem/core/internal";
import { parseSkillFile } from "@mem/core/internal/formats";
import { discardFolder, type Files, installFolder, readFolder, utf8 } from "../files/folders.js";
import type { StoredSkill } from "../files/load-skills.js";
import { shortSha256 } from "../hash.js";
import { formatJson } from "../json-fields.js";
import { withValidFrontMatter } from "../procedure/skill-text.js";
import { slugOf } from "../recognize/names.js";
import { META_FILE, PROMOTION_FILE, SKILL_FILE, type Workspace } from "../workspace.js";

const RECEIPT = ".mem-published.json";
const PRIVATE_FILE = /^SKILL\.[0-9a-f]+\.bak$/;
const SYSTEM_LITTER = /(?:^|\/)(?:\.DS_Store$|__pycache__\/)/;

/** What became of a skill's copy in one host folder. */
export interface Publication {
  /** The copy's folder. */
  path: string;
  /** `foreign` (not written by us) and `edited` (changed since) copies are left alone. */
  status: "published" | "unchanged" | "removed" | "foreign" | "edited" | "failed";
  /** Why it `failed`. */
  message?: string;
}

type CopyState = "absent" | "outdated" | "unchanged" | "foreign" | "edited";

/** With `dryRun`, says what would happen. A skill without a procedure goes nowhere. */
export async function publish(workspace: Workspace, skill: StoredSkill, dryRun = false): Promise<Publication[]> {
  if (skill.needsProcedure || workspace.settings.publishTo.length === 0) return [];
  const { storage } = workspace;
  const files = await publicFiles(workspace, skill);
  return eachCopy(workspace.settings.publishTo, skill, async (path) => {
    const state = stateOf(await readFolder(storage, path), skill, files);
    if (state !== "absent" && state !== "outdated") return state;
    if (dryRun) return "published";
    if (state === "outdated") await discardFolder(storage, path);
    const stillPromoted = async (): Promise<boolean> => (await storage.read(skill.path)) !== undefined;
    return (await installFolder(storage, path, files, stillPromoted)) ? "published" : "unchanged";
  });
}

export function unpublish(
  { storage, settings }: Workspace,
  skill: StoredSkill,
  dryRun = false,
): Promise<Publication[]> {
  // The setting may have changed since it was published.
  return eachCopy([...settings.publishTo, ...HOST_SKILL_FOLDERS], skill, async (path) => {
    const state = stateOf(await readFolder(storage, path), skill);
    if (state !== "outdated") return state === "edited" ? state : undefined;
    if (!dryRun) await discardFolder(storage, path);
    return "removed";
  });
}

async function eachCopy(
  hosts: readonly string[],
  { name }: StoredSkill,
  visit: (path: string) => Promise<Publication["status"] | undefined>,
): Promise<Publication[]> {
  const publications: Publication[] = [];
  for (const host of new Set(hosts)) {
    const path = `${host}/${publicName(name)}`;
    try {
      const status = await visit(path);
      if (status) publications.push({ path, status });
    } catch (error) {
      publications.push({ path, status: "failed", message: messageOf(error) });
    }
  }
  return publications;
}

function publicName(name: string): string {
  return slugOf(name) || `skill-${shortSha256(name, 6)}`;
}

async function publicFiles({ storage }: Workspace, { name, folder, path, text }: StoredSkill): Promise<Files> {
  const isPublic = (file: string): boolean =>
    ![META_FILE, PROMOTION_FILE, RECEIPT].includes(file) && !PRIVATE_FILE.test(file) && !SYSTEM_LITTER.test(file);
  const files = new Map([...(await readFolder(storage, folder))].filter(([file]) => isPublic(file)));
  files.set(SKILL_FILE, utf8(withValidFrontMatter(text, parseSkillFile(text, path), publicName(name))));
  return files.set(RECEIPT, utf8(formatJson({ skill: name, content_hash: contentHash(files) })));
}

/**
 * Whether a published copy is ours, current or edited. Its receipt is committed with it, so a teammate's clone can
 * tell.
 */
function stateOf(copy: Files, { name }: StoredSkill, wanted?: Files): CopyState {
  if (copy.size === 0) return "absent";
  const receipt = readReceipt(copy.get(RECEIPT));
  if (receipt.skill !== name) return "foreign";
  const hash = contentHash(copy);
  if (wanted && hash === contentHash(wanted)) return "unchanged";
  return hash === receipt.content_hash ? "outdated" : "edited";
}

function readReceipt(bytes: Uint8Array | undefined): Record<string, unknown> {
  try {
    const json: unknown = JSON.parse(decodeLeniently(bytes));
    return isRecord(json) ? json : {};
  } catch {
    return {};
  }
}

/** Git may change line ends on checkout, which is no edit. */
function contentHash(files: Files): string {
  const lines = [...files]
    .filter(([path]) => path !== RECEIPT && !SYSTEM_LITTER.test(path))
    .map(([path, bytes]) => `${path}\0${shortSha256(bytes.filter((byte, i) => byte !== 13 || bytes[i + 1] !== 10))}`);
  return shortSha256(lines.sort().join("\0"));
}
