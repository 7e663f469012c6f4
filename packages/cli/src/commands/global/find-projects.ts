import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Diagnostic, Storage } from "@mem/core";
import { toDiagnostic } from "@mem/core/internal";
import { claudeFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";
import { createFsStorage, findProject } from "@mem/fs-store";
import type { ProjectFolder, ProjectSource } from "@mem/global";
import { openMachine, projectAutoMemoryFolder, userAutoMemoryFolder } from "@mem/sdk/internal";
import type { Context } from "../../context.js";
import { decodeProject } from "./decode-project.js";
import { knownCheckouts } from "./known-checkouts.js";

export function claudeHome(context: Context): string {
  return resolve(context.cwd, claudeFolder(context.env, context.userFolders().home));
}

/** The checkouts that mem has run in, and every project's auto-memory. `sync` joins those that share a main root. */
export async function findProjects(
  context: Context,
  state: Storage,
): Promise<{ projects: ProjectSource[]; diagnostics: Diagnostic[] }> {
  const projects: ProjectSource[] = [];
  const diagnostics: Diagnostic[] = [];
  /** The main root of each auto-memory folder. */
  const owners = new Map<string, string>();
  const byClaudeName = new Map<string, string>();
  const claude = claudeHome(context);

  for (const cwd of await knownCheckouts(context, state)) {
    await within(cwd, diagnostics, async (found) => {
      const checkout = openMachine(cwd, context.env);
      const { root, mainRoot } = checkout.project;
      projects.push({ mainRoot, checkouts: [folderAt(root)] });
      for (const path of [root, mainRoot]) byClaudeName.set(encodeProjectPath(path), mainRoot);
      const moved = await projectAutoMemoryFolder(checkout, found);
      if (moved !== undefined) owners.set(moved, mainRoot);
    });
  }
  await within(claude, diagnostics, async (found) => {
    // All projects write to this one, so it belongs to none of them.
    const shared = await userAutoMemoryFolder(context, createFsStorage({ root: claude }), found);
    if (shared !== undefined && existsSync(shared)) owners.set(shared, shared);
  });

  const projectsFolder = join(claude, "projects");
  for (const name of existsSync(projectsFolder) ? readdirSync(projectsFolder) : []) {
    const notes = join(projectsFolder, name, "memory");
    if (!existsSync(notes) || owners.has(notes)) continue;
    await within(notes, diagnostics, async () => {
      if (readdirSync(notes).length === 0) return;
      const folder = byClaudeName.get(name) ?? decodeProject(name);
      owners.set(notes, folder === undefined ? join(projectsFolder, name) : findProject(folder).mainRoot);
    });
  }
  // A storage for each, because people link these folders into their dotfiles.
  for (const [path, mainRoot] of owners) projects.push({ mainRoot, autoMemory: [folderAt(path)] });
  return { projects, diagnostics };
}

function folderAt(path: string): ProjectFolder {
  return { path, storage: createFsStorage({ root: path }) };
}

/** Runs one folder's step and reports its failure, so that the other folders are still read. */
async function within(
  folder: string,
  diagnostics: Diagnostic[],
  look: (found: Diagnostic[]) => Promise<void>,
): Promise<void> {
  const found: Diagnostic[] = [];
  await look(found).catch((error) => found.push(toDiagnostic("", error)));
  for (const diagnostic of found) diagnostics.push({ ...diagnostic, file: join(folder, diagnostic.file) });
}
