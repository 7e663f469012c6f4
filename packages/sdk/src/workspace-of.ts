import { MemError } from "@mem/core";
import type { Mem } from "./mem.js";
import type { Workspace } from "./workspace.js";

/** A `Symbol.for` key, so that an adapter from another copy of this package finds it too. */
const WORKSPACE = Symbol.for("mem.workspace");

export function withWorkspace(workspace: Workspace, mem: Mem): Mem {
  return Object.assign(mem, { [WORKSPACE]: workspace });
}

/** What is behind a `Mem`, for the framework adapters. */
export function workspaceOf(mem: Mem): Workspace {
  const workspace = (mem as { [WORKSPACE]?: Workspace } | undefined)?.[WORKSPACE];
  if (workspace) return workspace;
  throw new MemError("invalid_argument", "The first argument must be the result of createMem, or of mem.tenant.");
}
