import { MemError } from "@mem/core";
import { plural } from "@mem/core/internal";
import type { Mem, MemoryEntry } from "@mem/sdk";
import type { Command } from "commander";
import { action, commaList, EXIT, type Reply } from "../../command.js";
import { toSnakeCase } from "../../snake-case.js";
import { wrap } from "../../terminal/layout.js";
import { columns, print } from "../../terminal/output.js";
import { askText, choose } from "../../terminal/prompts.js";
import { bold, dim, yellow } from "../../terminal/style.js";

const DECISIONS = ["keep", "share", "drop"] as const;
type Decision = (typeof DECISIONS)[number];

interface Outcome {
  slug: string;
  status: "kept" | "shared" | "dropped" | "needs_user_input";
  message: string;
}

export function addReview(program: Command): void {
  program
    .command("review")
    .description("keep, edit, share or drop what mem has learned")
    .option("--keep <slugs>", "use these proposals, or leave these lessons as they are", commaList)
    .option("--share <slugs>", "move these into the repository, for the team", commaList)
    .option("--drop <slugs>", "delete these, and never learn them again", commaList)
    .action(
      action<Partial<Record<Decision, string[]>>>(async ({ mem, interactive }, options) => {
        const asked = DECISIONS.flatMap((decision) => (options[decision] ?? []).map((slug) => ({ decision, slug })));
        const inbox = await mem.inbox();
        const lessons = (await mem.list()).filter(({ personal, fields }) => personal && !fields.imported);
        const all = [...inbox, ...lessons];
        if (asked.length > 0) return decideAll(mem, asked, all);
        if (!interactive || all.length === 0) return listAll(inbox, lessons);
        const decided = await walkThrough(mem, all, inbox.length);
        return { json: {}, text: `\nReviewed ${decided} of ${all.length}.` };
      }),
    );
}

async function decideAll(mem: Mem, asked: { decision: Decision; slug: string }[], all: MemoryEntry[]): Promise<Reply> {
  for (const [index, { slug }] of asked.entries()) {
    if (!all.some((entry) => entry.slug === slug))
      throw new MemError("memory_not_found", `"${slug}" is no personal lesson or proposal. \`mem review\` lists them.`);
    if (asked.findIndex((other) => other.slug === slug) < index)
      throw new MemError("invalid_argument", `${slug} is named twice. Give each lesson one decision.`);
  }
  const outcomes: Outcome[] = [];
  for (const { decision, slug } of asked) outcomes.push(await decide(mem, decision, slug));
  const isHeld = outcomes.some(({ status }) => status === "needs_user_input");
  const text = outcomes.map(({ message }) => message).join("\n");
  return { json: { outcomes }, text, exitCode: isHeld ? EXIT.needsDecision : EXIT.done };
}

async function decide(mem: Mem, decision: Decision, slug: string): Promise<Outcome> {
  if (decision === "keep") return { slug, status: "kept", message: `Kept ${(await mem.keep(slug)).slug}.` };
  if (decision === "drop") {
    await mem.forget(slug);
    return { slug, status: "dropped", message: `Dropped ${slug}. It will not come back.` };
  }
  const { question, path, nearest } = await mem.share(slug);
  if (!question) return { slug, status: "shared", message: `Shared ${slug} as ${path}. Commit that file.` };
  const rivals = nearest.filter(({ relation }) => relation === "conflict").map((rival) => rival.slug);
  const message = `${slug} was not shared: it conflicts with ${rivals.join(", ")}. Update or forget that first.`;
  return { slug, status: "needs_user_input", message };
}

function listAll(inbox: MemoryEntry[], lessons: MemoryEntry[]): Reply {
  const toJson = ({ body, fields, ...entry }: MemoryEntry): unknown => toSnakeCase(entry);
  const sections = Object.entries({ "Waiting for you": inbox, "Personal lessons": lessons })
    .filter(([, entries]) => entries.length > 0)
    .map(([heading, entries]) => [bold(heading), ...entries.map((entry) => formatEntry(entry))].join("\n"));
  const closing =
    sections.length > 0
      ? "Decide with --keep, --share or --drop and a slug, or run this in a terminal. `mem update SLUG` edits one."
      : "Nothing has been learned yet. `mem learn` reads your past conversations.";
  return {
    json: { inbox: inbox.map(toJson), lessons: lessons.map(toJson) },
    text: wrap([...sections, closing].join("\n\n"), columns()),
    exitCode: inbox.length > 0 ? EXIT.needsDecision : EXIT.done,
  };
}

/** Each answer takes effect at once, so stopping half-way loses nothing. */
async function walkThrough(mem: Mem, entries: MemoryEntry[], proposals: number): Promise<number> {
  let decided = 0;
  for (const [index, entry] of entries.entries()) {
    print(`\n${wrap(formatEntry(entry), columns())}`);
    try {
      const answer = await askAbout(
        mem,
        entry,
        `${index < proposals ? "Proposal" : "Lesson"} ${index + 1} of ${entries.length}`,
      );
      if (answer === "stop") break;
      if (answer === "skip") continue;
      print((await decide(mem, answer, entry.slug)).message);
      decided++;
    } catch (error) {
      if (MemError.is(error, "cancelled")) break;
      throw error;
    }
  }
  return decided;
}

async function askAbout(mem: Mem, entry: MemoryEntry, heading: string): Promise<Decision | "skip" | "stop"> {
  const caveat = entry.personal?.about === "machine" ? ", though it may hold for this machine only" : "";
  for (let { title } = entry; ; ) {
    const answer = await choose(heading, [
      { id: "keep", label: "Keep it for me" },
      { id: "edit", label: "Edit" },
      { id: "share", label: `Share it with the team${caveat}` },
      { id: "drop", label: "Drop it for good" },
      { id: "skip", label: "Decide later" },
      { id: "stop", label: "Stop" },
    ]);
    if (answer !== "edit") return answer;
    title = await askText("The lesson, in one line", title, (text) => (text === "" ? "Write the lesson." : undefined));
    await mem.update(entry.slug, { title });
  }
}

function formatEntry({ slug, title, description, evidence = [], personal }: MemoryEntry): string {
  const conversations = new Set(evidence.map(({ conversation }) => conversation)).size;
  const about = personal?.about === "machine" ? "this machine" : "this project";
  return [
    `  ${title}`,
    ...(description === title ? [] : [dim(description)]),
    ...(personal?.reason ? [yellow(personal.reason)] : []),
    dim(`${slug} (${plural(conversations, "conversation")}, about ${about})`),
  ].join("\n    ");
}
