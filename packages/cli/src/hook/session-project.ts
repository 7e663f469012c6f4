import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { CONFIG_PATH, isRecord, shortHash } from "@mem/core/internal";
import { findProject, type ProjectLocation } from "@mem/fs-store";
import { projectsAround } from "@mem/fs-store/internal";
import { type FastStorage, readState, updateState } from "@mem/hooks/internal";

type StartFolders = { folders: [session: string, folder: string][] };

const STARTS_FILE = "hooks/session-starts.json";
const MOST_STARTS = 50;

/** The folder in which the session began. Some hosts' folder follows `cd`, and not all of them say where it started. */
export async function startFolder(state: FastStorage, payload: unknown, cwd: string): Promise<string | undefined> {
  const { session_id: id, hook_event_name: event, source } = isRecord(payload) ? payload : {};
  const told = process.env.CLAUDE_PROJECT_DIR;
  if (told || typeof id !== "string") return told || undefined;
  try {
    const session = shortHash(id);
    if (/^sessionStart$/i.test(String(event)) && source !== "compact") {
      await updateState<StartFolders>(state, STARTS_FILE, (file) => {
        const others = (file.folders ?? []).filter(([known]) => known !== session);
        file.folders = [...others.slice(1 - MOST_STARTS), [session, cwd]];
      });
      return cwd;
    }
    const folder = (await readState<StartFolders>(state, STARTS_FILE)).folders?.find(
      ([known]) => known === session,
    )?.[1];
    if (folder === undefined || folder === cwd) return folder;
    // An id may have been used again for a session in another project.
    const [nearest] = projectsAround(cwd);
    return !nearest || (nearest.root + sep).startsWith(findProject(folder).root + sep) ? folder : undefined;
  } catch {
    return undefined;
  }
}

/** A session keeps its project wherever the shell goes, except into another worktree of it. */
export function sessionProject(cwd: string, startedIn: string | undefined): ProjectLocation {
  if (!startedIn || startedIn === cwd) return findProject(cwd);
  const [started, here] = [findProject(startedIn), projectsAround(cwd)];
  const same = here.find(({ mainRoot }) => mainRoot === started.mainRoot);
  const [nearest] = here;
  const hasConfig = ({ root }: ProjectLocation): boolean => existsSync(join(root, CONFIG_PATH));
  // If the session began in a folder above the project, use the project. That folder's blocks still apply.
  const isAbove = nearest && !hasConfig(started) && (hasConfig(nearest) || projectsAround(startedIn).length === 0);
  return isAbove ? nearest : (same ?? started);
}
