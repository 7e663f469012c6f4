import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Diagnostic } from "@mem/core";
import { decodeLeniently } from "@mem/core/internal";
import { BUILT_IN_HOSTS, type TranscriptSearch } from "@mem/hooks/internal";
import type { Machine } from "../machine.js";
import { findProjectFolders } from "./project-folders.js";
import { listFolder, listTranscripts, openTranscript, type TranscriptFile } from "./transcript-files.js";

/** This project's transcripts, from where each host keeps them. */
export async function findHostTranscripts(machine: Machine, diagnostics: Diagnostic[]): Promise<TranscriptFile[]> {
  const project = await findProjectFolders(machine);
  const search: TranscriptSearch = {
    env: machine.env,
    home: machine.userFolders().home,
    roots: project.roots,
    list: async (folder) => (await listFolder(resolve(machine.cwd, folder), diagnostics)).map(({ name }) => name),
    read: (file) => readFile(resolve(machine.cwd, file)).then(decodeLeniently, () => ""),
  };
  const files: TranscriptFile[] = [];
  for (const { transcripts } of Object.values(BUILT_IN_HOSTS)) {
    for (const folder of (await transcripts?.folders?.(search)) ?? []) {
      if (folder.cwd !== undefined && !project.includes(folder.cwd)) continue;
      for (const path of await listTranscripts(resolve(machine.cwd, folder.path), diagnostics)) {
        const file = await openTranscript(path, diagnostics);
        const cwd = file?.cwd ?? folder.cwd;
        if (file && project.includes(cwd)) files.push({ ...file, cwd });
      }
    }
  }
  return files;
}
