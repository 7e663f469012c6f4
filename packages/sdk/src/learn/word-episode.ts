import { type Condition, MemError, type Memory, type MemoryOperation, maskSecrets, type When } from "@mem/core";
import { learnMode } from "@mem/hooks/internal";
import {
  learnedOf,
  noteDropped,
  openPersonalFolder,
  type PersonalFolder,
  slugFor,
  standingLessons,
  withJournal,
} from "@mem/hooks/internal/handlers";
import { correctionKey, type Episode, episodeName, errorKey, riskOf, type SeenCorrection } from "@mem/learn/internal";
import { createMatcher, type HookPayload } from "@mem/triggers";
import { ruleOf } from "@mem/triggers/internal/joined";
import { describeArrival, toEntry } from "../memories/entry.js";
import type { NewLesson, Saved, SaveOptions } from "../memories/save-types.js";
import type { Workspace } from "../workspace.js";

const MOST_WORDED = 2000;

/** Gives a failure or a correction the agent's own words. The lesson stays personal and advisory, whatever is asked. */
export async function wordEpisode(workspace: Workspace, request: NewLesson & SaveOptions): Promise<Saved> {
  const { episode: name, title, description = title, body = description, when, dryRun } = request;
  const deps = await workspace.configured();
  const mode = learnMode(deps);
  if (mode === "off") throw refusal("Learning is off, so no episode is kept. Save the lesson without one.");
  if (request.block || request.fields) throw refusal("A lesson from an episode only advises. Give its words and when.");

  return withJournal(deps, async (journal, save) => {
    const { episodes, corrections } = journal.history;
    const episode = [...episodes, ...corrections].find((each) => episodeName(each) === name);
    if (!episode) throw refusal(`There is no episode "${name}". Use the name that mem gave, or leave it out.`);
    await noteDropped(deps, journal);
    const isCall = "command" in episode;
    const key = isCall ? errorKey(episode) : correctionKey(episode);
    if (journal.dropped.includes(key)) throw refusal("The user dropped this lesson. Do not save it again.");

    const lesson = standingLessons(journal).find(({ keys }) => keys.includes(key));
    const keys = lesson?.keys ?? [key];
    const old = await findFile([openPersonalFolder(deps, "lessons"), openPersonalFolder(deps, "inbox")], keys);
    if (old && learnedOf(old.memory).kept)
      throw refusal("The user has already reviewed this lesson, so it stays as it is.");
    const reason = lesson?.reason ?? reasonToPropose(episode, `${title}\n${description}\n${body}`);
    const folder = openPersonalFolder(deps, reason || mode === "propose" ? "inbox" : "lessons");

    const slug = old?.memory.slug ?? slugFor(maskSecrets(title), keys);
    const fields = {
      when: momentsOf(episode, when, lesson?.when),
      evidence: (lesson?.evidence ?? [episode]).map(({ conversation, id }) => ({ conversation, id })),
      learned: {
        ...{ kind: isCall ? "mistake" : "correction", about: lesson?.about ?? "project", keys },
        ...{ conversations: lesson?.conversations ?? 1, since: deps.now().toISOString() },
        ...(reason && { reason }),
        ...(lesson?.watch && { watch: JSON.parse(JSON.stringify(lesson.watch)) }),
      },
    };
    const words = { type: "learning", title, description, body, source: "learned", fields } as const;
    const isInPlace = old?.folder.name === folder.name;
    const operation: MemoryOperation = isInPlace
      ? { action: "update", slug, patch: words }
      : { action: "create", input: { ...words, slug } };
    const plan = await folder.store.plan([operation]);
    const memory = plan.results[0]?.memory as Memory;
    if (isCall && when !== undefined) checkMoment(memory, when, episode);
    if (!dryRun) {
      await folder.store.apply(plan);
      if (!isInPlace) await old?.folder.store.forget(slug);
      journal.filed[slug] = keys;
      journal.worded = [...new Set([...journal.worded, ...keys])].slice(-MOST_WORDED);
      await save();
    }
    const entry = toEntry(folder.shown(memory));
    const waits = "It waits in the user's inbox, and reaches no agent until they keep it with `mem review`.";
    return {
      ...{ status: "created", slug, path: entry.path, nearest: [], changes: [], droppedBlocks: [], archived: [] },
      arrives: folder.name === "inbox" ? waits : `It is personal to this user. ${describeArrival(entry)}`,
      firesOn: entry.firesOn,
      blocks: false,
      masked: (["title", "description"] as const).filter((field) => maskSecrets(words[field]) !== words[field]),
    };
  });
}

function reasonToPropose(episode: Episode | SeenCorrection, words: string): string | undefined {
  if (!("command" in episode)) return undefined;
  const failed = new Set(episode.command.split(/\s+/));
  const added = episode.worked?.split(/\s+/).filter((word) => !failed.has(word)) ?? [];
  const risk = episode.fix?.risk ?? riskOf(words) ?? riskOf(added.join(" "));
  return risk && `Its fix ${risk}.`;
}

/** Only the briefing comes early enough to prevent a mistake, so a mistake is always in it. */
function momentsOf(episode: Episode | SeenCorrection, given: When | undefined, own: Condition[] = []): When {
  const conditions = [given ?? own].flat();
  const isBriefed = conditions.some((condition) => condition?.always);
  return isBriefed || (given && !("command" in episode)) ? conditions : [{ always: true }, ...conditions];
}

async function findFile(
  folders: PersonalFolder[],
  keys: string[],
): Promise<{ folder: PersonalFolder; memory: Memory } | undefined> {
  for (const folder of folders) {
    const memory = (await folder.store.list()).memories.find((each) =>
      learnedOf(each).keys.some((key) => keys.includes(key)),
    );
    if (memory) return { folder, memory };
  }
  return undefined;
}

function checkMoment(memory: Memory, when: When, { command, error, worked, workedOutput }: Episode): void {
  const matcher = createMatcher([ruleOf({ ...memory, fields: { when } }).memory]);
  const firesOn = (line: string, output: string): boolean =>
    ["PreToolUse", "PostToolUse"].some((event) => {
      const payload = {
        hook_event_name: event,
        tool_name: "Bash",
        tool_input: { command: line },
        tool_response: output,
      };
      return matcher.match(payload as HookPayload).length > 0;
    });
  if (!firesOn(command, error.line)) {
    throw new MemError(
      "invalid_memory",
      "That when does not fire on the call that failed. Give runs with its program and arguments, or fails with a part of its error line.",
    );
  }
  if (worked !== undefined && firesOn(worked, workedOutput ?? "")) {
    throw new MemError(
      "invalid_memory",
      "That when also fires on the call that worked. Narrow it with unless, or give fails with a part of the error line.",
    );
  }
}

function refusal(message: string): MemError {
  return new MemError("invalid_argument", message);
}
