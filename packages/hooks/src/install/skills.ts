import type { Diagnostic, Storage } from "@mem/core";
import { joinPath } from "@mem/core/internal";
import type { HostLayout } from "../hosts/contract.js";
import type { FileEdits } from "./file-edits.js";
import { hasOwnServer } from "./mcp-entry.js";
import { isMarked, isUnedited, mark } from "./own-mark.js";

export async function addSkills(
  files: FileEdits,
  { skillsFolder }: HostLayout,
  skills: readonly { name: string; text: string }[],
  diagnostics: Diagnostic[],
): Promise<void> {
  for (const { name, text } of skills)
    await replaceSkill(files, joinPath(skillsFolder, name, "SKILL.md"), mark(text, "skill"), diagnostics);
}

/** Leaves the skills that one of the `others` still uses, in the same folder or through a link. */
export async function removeSkills(
  storage: Storage,
  files: FileEdits,
  { skillsFolder }: HostLayout,
  others: readonly HostLayout[],
  diagnostics: Diagnostic[],
): Promise<void> {
  const folders = new Set<string>();
  for (const other of others) {
    const uses = files.read(other.mcpFile).then((text) => hasOwnServer(text, other));
    if (await uses.catch(() => false)) folders.add(other.skillsFolder);
  }
  if (folders.has(skillsFolder)) return;
  const theirs = await Promise.all(
    [...folders].map((folder) => storage.list(folder, { recursive: true }).catch(() => [])),
  );
  for (const { path, stamp, linked } of await storage.list(skillsFolder, { recursive: true })) {
    if (!path.endsWith("/SKILL.md") || theirs.flat().some((other) => (linked || other.linked) && other.stamp === stamp))
      continue;
    if (isMarked(await files.read(path).catch(() => ""), "skill")) await replaceSkill(files, path, "", diagnostics);
  }
}

function replaceSkill(files: FileEdits, file: string, next: string, diagnostics: Diagnostic[]): Promise<void> {
  return files.edit(file, (text) => {
    if (text === "" || isUnedited(text, "skill")) return next;
    const message = "this skill was written or edited by someone else, so it was left alone.";
    diagnostics.push({ file, code: "skill_edited", message });
    return text;
  });
}
