import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_PATH, homeLocator } from "@mem/core/internal";
import { createFsStorage } from "@mem/fs-store";
import { projectsAround, type UserFolders } from "@mem/fs-store/internal";
import { type Dependencies, type HookScope, isMemOff } from "@mem/hooks/internal";
import { sessionProject } from "./session-project.js";
import { openUserFolder } from "./user-folder.js";

type Helpers = Pick<typeof import("./handlers.js"), "createRun" | "openTranscript">;

/** The loop's storages and helpers on this machine. `startedIn` is the folder in which the session began. */
export function dependenciesFor(
  { cwd, startedIn, scope }: { cwd: string; startedIn: string | undefined; scope: HookScope },
  folders: UserFolders | undefined,
  load: () => Helpers,
): Dependencies {
  const project = sessionProject(cwd, startedIn);
  return {
    project,
    startedIn,
    projectsAround,
    storage: createFsStorage({ root: project.root }),
    state: openUserFolder(folders?.state),
    stateRoot: folders?.state,
    cache: openUserFolder(folders?.cache),
    keepsNothing: isMemOff(process.env),
    leavesProjectAlone: (scope === "user" || scope === "plugin") && !existsSync(join(project.root, CONFIG_PATH)),
    // Without a home folder there is nowhere to keep a lesson.
    learn: folders ? undefined : "off",
    home: folders?.home,
    locate: homeLocator(process.env, folders?.home),
    open: createFsStorage,
    config: undefined,

    now: () => new Date(),
    run: (...args) => load().createRun({ cwd: project.root })(...args),
    openTranscript: (...args) => load().openTranscript(...args),
  };
}
