import type { HookEvent } from "../hook-event.js";
import { absolutePath, type RefinedEvents } from "./adapter.js";

interface PatchedFile {
  isNew: boolean;
  paths: string[];
  removed: string[];
  added: string[];
}

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):/;

/** One `Write` or `Edit` call for each path in a patch, so that one file's text never counts for another. */
export function patchToCalls(patch: string, cwd: string | undefined): Pick<HookEvent, "tool_name" | "tool_input">[] {
  const files: PatchedFile[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const file = files.at(-1);
    const header = HEADER.exec(line);
    if (header) {
      const path = absolutePath(line.slice(header[0].length).trim(), cwd);
      if (header[1] === "Move to") file?.paths.push(path);
      else files.push({ isNew: header[1] === "Add File", paths: [path], removed: [], added: [] });
    } else if (line.startsWith("+")) file?.added.push(line.slice(1));
    else if (line.startsWith("-")) file?.removed.push(line.slice(1));
  }
  return files.flatMap(({ isNew, paths, removed, added }) => {
    const [before, after] = [removed.join("\n"), added.join("\n")];
    return paths.map((file_path) =>
      isNew
        ? { tool_name: "Write", tool_input: { file_path, content: after } }
        : { tool_name: "Edit", tool_input: { file_path, old_string: before, new_string: after } },
    );
  });
}

/** One event for each file of a patch, or the event itself if the patch names none. */
export function splitPatch(event: HookEvent, patch: string): HookEvent[] {
  const calls = patchToCalls(patch, event.cwd);
  return calls.length > 0 ? calls.map((call) => ({ ...event, ...call })) : [event];
}

/** A spec may name `apply_patch` itself, and a patch counts as every writing tool. */
export function matchAsPatch(events: HookEvent[], command: string): RefinedEvents {
  return { events, matched: [{ ...(events[0] as HookEvent), tool_name: "apply_patch", tool_input: { command } }] };
}
