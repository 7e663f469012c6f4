import { isAbsolute, join } from "node:path";
import { MemError } from "@mem/core/internal";

/** The user's own folders, which no repository controls. */
export interface UserFolders {
  home: string;
  /** Anything here can be deleted. */
  cache: string;
  /** Ledgers, approvals and logs. */
  state: string;
}

export function userFolders(env: Readonly<Record<string, string | undefined>>): UserFolders {
  const home = env.HOME || env.USERPROFILE;
  if (!home) throw new MemError("no_home", "Cannot find your home folder. Set the HOME environment variable.");
  const base = (variable: string | undefined, ...fallback: string[]): string =>
    variable && isAbsolute(variable) ? variable : join(home, ...fallback);
  return {
    home,
    cache: join(base(env.XDG_CACHE_HOME, ".cache"), "mem"),
    state: join(base(env.XDG_STATE_HOME, ".local", "state"), "mem"),
  };
}
