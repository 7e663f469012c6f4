import { plural } from "@mem/core/internal";
import type { Learned, LearnOptions } from "@mem/sdk";
import type { Command } from "commander";
import { action, type Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { toSnakeCase } from "../../snake-case.js";
import { wrap } from "../../terminal/layout.js";
import { columns, printAside } from "../../terminal/output.js";
import { bold, dim, green, yellow } from "../../terminal/style.js";
import { type Agent, askOption, modelFromAsk } from "../ask-option.js";

type Lesson = Learned["lessons"][number];

const MOST_WARNINGS = 10;
const PROGRESS_EVERY_MS = { terminal: 100, log: 2000 };

export function addLearn(program: Command): void {
  program
    .command("learn")
    .description("find repeated mistakes and your corrections in past conversations")
    .argument("[paths...]", "transcripts or folders (default: this project's, from your coding agents)")
    .option("--dry-run", "show the lessons, and keep nothing")
    .addOption(askOption("word the lessons").conflicts("dryRun"))
    .action(action(runLearn));
}

export async function runLearn(
  { mem, env }: Context,
  { dryRun, ask, json }: { dryRun?: boolean; ask?: Agent; json?: boolean },
  paths: string[],
): Promise<Reply> {
  const model = modelFromAsk(ask, { env });
  const learned = await mem.learn({ paths, dryRun, model, onProgress: json ? undefined : showProgress() });
  const { diagnostics } = learned;
  const more = diagnostics.length - MOST_WARNINGS;
  const unlisted = more > 0 ? `\n${plural(more, "more warning")}: --json lists them.` : "";
  return {
    json: toSnakeCase(learned),
    text: wrap(formatLearned(learned, dryRun) + unlisted, columns()),
    diagnostics: diagnostics.slice(0, MOST_WARNINGS),
  };
}

function showProgress(): LearnOptions["onProgress"] {
  const { isTTY } = process.stderr;
  let shownAt = isTTY ? 0 : Date.now();
  return ({ read, total, bytes, totalBytes }) => {
    if (read === total) return void (isTTY && process.stderr.write("\r\u001b[K"));
    if (Date.now() - shownAt < PROGRESS_EVERY_MS[isTTY ? "terminal" : "log"]) return;
    shownAt = Date.now();
    const line = `Reading conversation ${read + 1} of ${total} (${Math.floor((100 * bytes) / (totalBytes || 1))}%)`;
    if (isTTY) process.stderr.write(`\r${line}\u001b[K`);
    else printAside(line);
  };
}

function formatLearned({ conversations: { found, read }, lessons, kept }: Learned, dryRun = false): string {
  if (found === 0 && lessons.length === 0)
    return "No past conversation of this project was found. Name the transcripts: `mem learn PATH…`.";
  const live = lessons.filter(({ status }) => status !== "retired");
  const mistakes = live.filter(({ kind }) => kind === "mistake");
  const groups = {
    "Repeated mistakes": mistakes.filter(({ conversations }) => conversations > 1),
    "Seen once": mistakes.filter(({ conversations }) => conversations === 1),
    "Things you said": live.filter(({ kind }) => kind === "correction"),
  };
  const sections = Object.entries(groups)
    .filter(([, members]) => members.length > 0)
    .map(([heading, members]) => [bold(heading), ...members.map(formatLesson)].join("\n"));

  const count = (status: Lesson["status"]): number => lessons.filter((lesson) => lesson.status === status).length;
  const before = found > read ? `, and ${found - read} had been read before` : "";
  const summary = [
    `Read ${plural(read, "conversation")}${before}. Found ${plural(live.filter(({ isNew }) => isNew).length, "new lesson")}.`,
    count("retired") > 0 && `Left out ${plural(count("retired"), "old mistake")} whose call works again.`,
    !kept && `Nothing was kept: ${dryRun ? "this was a dry run" : "learning is off"}.`,
    kept &&
      count("active") > 0 &&
      `In use: ${plural(count("active"), "personal lesson")}, kept outside the repository.`,
    kept && count("proposed") > 0 && `Waiting for you: ${plural(count("proposed"), "proposal")}. Run \`mem review\`.`,
  ];
  return [...sections, summary.filter(Boolean).join("\n")].join("\n\n");
}

function formatLesson({ title, description, conversations, evidence, about, status, isNew, kind }: Lesson): string {
  const often = `${plural(evidence.length, "time")} in ${plural(conversations, "conversation")}`;
  const facts = [dim(often + (about === "machine" ? ", on this machine" : ""))];
  if (status === "proposed") facts.push(yellow("proposed"));
  if (isNew) facts.push(green("new"));
  const detail = kind === "mistake" && description !== title ? [dim(description)] : [];
  return [`  ${title}`, ...detail, facts.join(" · ")].join("\n    ");
}
