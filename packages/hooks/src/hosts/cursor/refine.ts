import { shortHash } from "@mem/core/internal";
import type { HookEvent } from "../../hook-event.js";
import { type Json, recordOf, textOf, unwrapJson } from "../../json-values.js";
import type { HostContext, RefinedEvents } from "../adapter.js";

/** From the first line of a run to just past its last. */
type Run = [from: number, to: number];

const UNKNOWN_SERVER = "mcp__unknown__";
const MOST_KEPT_RUNS = 500;

export async function refineCursorCall(events: HookEvent[], _: Json, context: HostContext): Promise<RefinedEvents> {
  const [event] = events;
  if (event?.tool_name?.startsWith(UNKNOWN_SERVER)) return { events, matched: await forEachServer(event, context) };
  const { file_path, content } = event?.tool_input ?? {};
  if (event?.tool_name !== "Write" || typeof file_path !== "string") return { events };

  // Every edit comes as a write of the whole file. It counts as both, and only its new lines are its content.
  const added = await addedText(event, file_path, textOf(content) ?? "", context);
  const matched = [
    { ...event, tool_input: { file_path, content: added } },
    { ...event, tool_name: "Edit", tool_input: { file_path, new_string: added } },
  ];
  return { events, matched };
}

async function addedText(event: HookEvent, path: string, content: string, context: HostContext): Promise<string> {
  const lines = content.split(/\r?\n/);
  const key = shortHash(`${path}\n${content}`);
  let runs: unknown;
  // After the call the file already has the new text, so what was found before it has to be kept.
  if (event.hook_event_name === "PostToolUse") runs = await context.kept(key);
  else {
    const before = await context.readFile(path);
    const found = before === undefined ? undefined : newRuns(before.split(/\r?\n/), lines);
    if (found && found.length <= MOST_KEPT_RUNS) await context.keep(key, found);
    runs = found;
  }
  return Array.isArray(runs) ? runs.flatMap(([from, to]: Run) => lines.slice(from, to)).join("\n") : content;
}

/** A line is new once the old file has no more copies of it. One that only moved is not. */
function newRuns(before: readonly string[], after: readonly string[]): Run[] {
  const copies = new Map<string, number>();
  for (const line of before) copies.set(line, (copies.get(line) ?? 0) + 1);
  const runs: Run[] = [];
  after.forEach((line, index) => {
    const [left, last] = [copies.get(line) ?? 0, runs.at(-1)];
    if (left > 0) copies.set(line, left - 1);
    else if (last?.[1] === index) last[1]++;
    else runs.push([index, index + 1]);
  });
  return runs;
}

/** The tool may belong to any server that Cursor is set up with. */
async function forEachServer(event: HookEvent, { readFile }: HostContext): Promise<HookEvent[]> {
  const files = [await readFile(".cursor/mcp.json"), await readFile("~/.cursor/mcp.json")];
  const servers = files.flatMap((text) => Object.keys(recordOf(recordOf(unwrapJson(text)).mcpServers)));
  const tool = event.tool_name?.slice(UNKNOWN_SERVER.length);
  return [event, ...servers.map((server) => ({ ...event, tool_name: `mcp__${server}__${tool}` }))];
}
