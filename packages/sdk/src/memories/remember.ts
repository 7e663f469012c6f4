import { MemError, type Memory, type MemoryInput, maskSecrets } from "@mem/core";
import { isMemoryPath, isRecord, isTriggerKey } from "@mem/core/internal";
import { planRemember } from "@mem/extract";
import type { Workspace } from "../workspace.js";
import { change, type PlanRecorder } from "./change.js";
import {
  addTriggers,
  checkFires,
  checkTriggerOptions,
  hasDerivedTriggers,
  replaceTriggers,
} from "./choose-triggers.js";
import { rivalChoices, withTwins } from "./compare.js";
import { describeArrival, findMemory, noteOnBriefing, toEntry } from "./entry.js";
import { namedFilesField } from "./named-files.js";
import type { MemoryEdit, NewLesson, Saved, SaveOptions } from "./save-types.js";

const PROSE_KEYS = ["title", "description", "body", "source"] as const;
const PATCH_KEYS = [...PROSE_KEYS, "type", "tags", "scope", "fields"];
const TRIGGER_KEYS = ["when", "block", "triggers"];
const LONGEST_TITLE = 120;

export async function remember(
  workspace: Workspace,
  lesson: string | NewLesson,
  options: SaveOptions = {},
): Promise<Saved> {
  const request: NewLesson & SaveOptions = {
    ...(typeof lesson === "string" ? fromSentence(lesson) : lesson),
    ...options,
  };
  checkRequest("remember", request, [
    ...PATCH_KEYS,
    ...TRIGGER_KEYS,
    "slug",
    "compressed",
    "resolve",
    "dryRun",
    "episode",
  ]);
  const { when, block, triggers, resolve = [], dryRun, episode, type = "learning", ...given } = request;
  if (typeof given.title !== "string")
    throw new MemError("invalid_memory", 'A lesson needs a title, as in remember("Use pnpm here").');
  if (episode !== undefined) return (await import("../learn/word-episode.js")).wordEpisode(workspace, request);
  const asked = { when, block, triggers };
  const draft = { ...given, type };
  const memories = await workspace.memories();
  const named = await namedFilesField(memories.storage, draft);
  const input: MemoryInput = { ...draft, fields: { ...named, ...draft.fields, ...addTriggers(draft, asked) } };

  async function plan(recorder: PlanRecorder): Promise<Saved> {
    const answers = [resolve].flat().map((answer) => (typeof answer === "string" ? { action: answer } : answer));
    const settlements = await withTwins(memories, input, answers);
    const sameAudience = recorder.stored.filter(({ scope }) => scope === (input.scope ?? "base"));
    const conflicts = rivalChoices(input, sameAudience);
    const planned = await planRemember({ ...memories, store: recorder.store, input, settlements, conflicts });
    if (planned.changes.length === 0) recorder.discard();
    const holder = planned.status === "skipped" ? undefined : recorder.after(planned.slug);
    if (!holder) return report(recorder, planned, undefined, request);

    // A memory that already held the lesson, or took it in, still needs the triggers that came with it.
    const ownTriggers = Object.fromEntries(Object.entries(given.fields ?? {}).filter(([key]) => isTriggerKey(key)));
    const isRewritten = planned.status === "created" || planned.status === "replaced";
    const fields = isRewritten
      ? {}
      : { ...addTriggers({ ...holder, fields: { ...holder.fields, ...ownTriggers } }, asked), ...ownTriggers };
    const addsTriggers = Object.entries(fields).some(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(holder.fields[key]),
    );
    if (addsTriggers) await recorder.add({ action: "update", slug: holder.slug, patch: { fields } });
    const status = addsTriggers && planned.status === "already_stored" ? "updated" : planned.status;
    return report(recorder, { ...planned, status }, recorder.after(holder.slug), request);
  }
  return change(memories, { dryRun }, plan, ({ question }) => !question);
}

export async function update(
  workspace: Workspace,
  name: string,
  edit: MemoryEdit,
  options: { dryRun?: boolean } = {},
): Promise<Saved> {
  checkRequest("update", edit, [...PATCH_KEYS, ...TRIGGER_KEYS, "strength"]);
  const { when, block, triggers, ...patch } = edit;
  const memories = await workspace.memories();
  return change(memories, options, async (recorder) => {
    const old = await findMemory(memories.store, name);
    const { title = old.title, type = old.type } = patch;
    // A description that only repeats the title would go on giving the old advice. A rule's own words stay.
    const { description = old.description === old.title && !old.fields.imported ? title : old.description } = patch;
    const { body = old.body === old.description ? description : undefined } = patch;
    const edited = { type, title, description, fields: { ...old.fields, ...patch.fields } };
    const isReworded = title !== old.title || description !== old.description;
    const retriggers = when !== undefined || triggers !== undefined || (isReworded && hasDerivedTriggers(old));
    const asked = { when, block, triggers };
    const fields = retriggers
      ? replaceTriggers(edited, asked)
      : block === undefined
        ? {}
        : addTriggers(edited, { block, triggers: block && undefined });
    // Whoever edits a lesson has seen it, so the files as they are now become what it rests on.
    const watchesFiles = isMemoryPath(old.path) && !old.fields.imported && (isReworded || old.fields.named_files);
    const named = watchesFiles
      ? { named_files: undefined, ...(await namedFilesField(workspace.deps.storage, edited)) }
      : {};
    const prose = { ...(description !== old.description && { description }), ...(body !== old.body && { body }) };
    await recorder.add({
      action: "update",
      slug: old.slug,
      patch: { ...patch, ...prose, fields: { ...named, ...patch.fields, ...fields } },
    });
    const memory = recorder.after(old.slug) as Memory;
    const status = recorder.changes().length > 0 ? "updated" : "already_stored";
    return report(recorder, { status, slug: memory.slug, path: memory.path, nearest: [] }, memory, edit);
  });
}

function report(
  recorder: PlanRecorder,
  planned: Pick<Saved, "status" | "slug" | "path" | "nearest">,
  memory: Memory | undefined,
  request: MemoryEdit,
): Saved {
  if (memory) checkFires(memory, planned.status === "replaced" ? undefined : recorder.before(memory.slug), request);
  const entry = memory && toEntry(memory);
  return {
    ...planned,
    changes: recorder.changes(),
    arrives: entry ? describeArrival(entry) + noteOnBriefing(entry, recorder.stored) : "",
    firesOn: entry?.firesOn ?? [],
    blocks: entry?.blocks ?? false,
    ...recorder.sideEffects(),
    masked: [...PROSE_KEYS, "tags" as const].filter(
      (key) => maskSecrets(String(request[key])) !== String(request[key]),
    ),
  };
}

/** A longer text gives its first sentence as the title. */
function fromSentence(text: string): NewLesson {
  const whole = text.trim();
  if (whole.length <= LONGEST_TITLE && !whole.includes("\n")) return { title: whole };
  return { title: whole.split(/\n|(?<=[.!?。])\s+(?=[^a-z])/, 1)[0] ?? whole, description: whole };
}

/** Refuses unknown keys. A misspelt one would otherwise save a lesson that does not do what its author thinks. */
function checkRequest(method: string, request: MemoryEdit, keys: readonly string[]): void {
  if (!isRecord(request as unknown))
    throw new MemError("invalid_argument", `${method} needs an object that says what to change.`);
  const unknown = Object.keys(request).find((key) => !keys.includes(key));
  if (unknown !== undefined)
    throw new MemError("invalid_argument", `${method} does not know "${unknown}". It takes ${keys.join(", ")}.`);
  const notText = PROSE_KEYS.find((key) => request[key] !== undefined && typeof request[key] !== "string");
  if (notText) throw new MemError("invalid_memory", `The ${notText} must be text.`);
  const { tags = [] } = request;
  if (!Array.isArray(tags) || tags.some((tag) => typeof tag !== "string"))
    throw new MemError("invalid_memory", "The tags must be a list of words.");
  checkTriggerOptions(request);
}
