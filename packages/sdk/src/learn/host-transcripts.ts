import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Diagnostic } from "@mem/core";
import { isRecord } from "@mem/core/internal";
import { claudeFolder, encodeProjectPath } from "@mem/core/internal/auto-memory";
import type { Machine } from "../machine.js";
import { findProjectFolders } from "./project-folders.js";
import { listFolder, listTranscripts, openTranscript, type TranscriptFile } from "./transcript-files.js";

/** A folder of transcripts, and where its conversations took place if they do not say so themselves. */
interface HostFolder {
  path: string;
  cwd?: string;
}

/** Claude Code cuts a longer folder name here, and adds a hash. */
const LONGEST_CLAUDE_NAME = 200;

/** This project's transcripts, from where each host keeps them. */
export async function findHostTranscripts(machine: Machine, diagnostics: Diagnostic[]): Promise<TranscriptFile[]> {
  const project = await findProjectFolders(machine);
  const codex = resolve(machine.cwd, machine.env.CODEX_HOME || join(machine.userFolders().home, ".codex"));
  const folders: HostFolder[] = [
    ...(await claudeFolders(machine, project.roots, diagnostics)),
    { path: join(codex, "sessions") },
    { path: join(codex, "archived_sessions") },
    ...(await geminiFolders(machine, diagnostics)).filter(({ cwd }) => project.includes(cwd)),
  ];
  const files: TranscriptFile[] = [];
  for (const folder of folders) {
    for (const path of await listTranscripts(folder.path, diagnostics)) {
      const file = await openTranscript(path, diagnostics);
      const cwd = file?.cwd ?? folder.cwd;
      if (file && project.includes(cwd)) files.push({ ...file, cwd });
    }
  }
  return files;
}

/** A name only narrows the search: `shop/api` and `shop-api` have the same one, so each file's own `cwd` decides. */
async function claudeFolders(machine: Machine, roots: string[], diagnostics: Diagnostic[]): Promise<HostFolder[]> {
  const projects = resolve(machine.cwd, claudeFolder(machine.env, machine.userFolders().home), "projects");
  const prefixes = roots.map((root) => encodeProjectPath(root).slice(0, LONGEST_CLAUDE_NAME).toLowerCase());
  const isCandidate = (name: string): boolean =>
    name === machine.env.CLAUDE_CODE_PROJECT_DIR_NAME ||
    prefixes.some((prefix) => name.toLowerCase().startsWith(prefix));
  const entries = await listFolder(projects, diagnostics);
  return entries.filter(({ name }) => isCandidate(name)).map(({ name }) => ({ path: join(projects, name) }));
}

async function geminiFolders(machine: Machine, diagnostics: Diagnostic[]): Promise<HostFolder[]> {
  const gemini = resolve(machine.cwd, machine.env.GEMINI_CLI_HOME || machine.userFolders().home, ".gemini");
  const registered = await readGeminiRegistry(join(gemini, "projects.json"));
  const folders: HostFolder[] = [];
  for (const { name } of await listFolder(join(gemini, "tmp"), diagnostics)) {
    const marked = await readFile(join(gemini, "tmp", name, ".project_root"), "utf8").catch(() => "");
    folders.push({ path: join(gemini, "tmp", name, "chats"), cwd: marked.trim() || registered.get(name) });
  }
  return folders;
}

/** Each project's path, by the name of its folder. Empty if the file is missing or damaged. */
async function readGeminiRegistry(file: string): Promise<Map<unknown, string>> {
  const registry: unknown = await readFile(file, "utf8")
    .then(JSON.parse)
    .catch(() => undefined);
  const projects = isRecord(registry) && isRecord(registry.projects) ? registry.projects : {};
  return new Map(Object.entries(projects).map(([path, name]) => [name, path]));
}
