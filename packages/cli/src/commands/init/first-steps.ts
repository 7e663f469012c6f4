import { plural } from "@mem/core/internal";
import type { Host } from "@mem/hooks";
import { HOSTS, LAYOUTS } from "@mem/hooks/internal";
import type { Survey } from "@mem/sdk";
import type { Reply } from "../../command.js";
import type { Context } from "../../context.js";
import { runCrystallize } from "../crystallize/workflow.js";
import { install } from "../hosts/install.js";
import { openInstaller } from "../hosts/machine.js";
import { runImport } from "../import/index.js";
import { runLearn } from "../learn/learn.js";

/** A command that applies to this project. `run` does the same without questions, where mem can. */
export interface Step {
  command: string;
  purpose: string;
  run?(): Promise<Pick<Reply, "text" | "diagnostics">>;
}

const MOST_NAMED = 3;

export async function firstSteps(context: Context, found: Survey): Promise<Step[]> {
  const { ruleFiles, notes, conversations, finishedWork } = found;
  const more = ruleFiles.length > MOST_NAMED ? ` and ${ruleFiles.length - MOST_NAMED} more` : "";
  const sources: (Step | false)[] = [
    ruleFiles.length > 0 && {
      command: "mem import",
      purpose: `the rules in ${ruleFiles.slice(0, MOST_NAMED).join(", ")}${more}`,
      run: () => runImport(context, { yolo: true }),
    },
    notes > 0 && {
      command: "mem crystallize",
      purpose: `${plural(notes, "note")} of Claude Code's auto-memory`,
      async run() {
        if ((await context.mem.triggers.load()).stores.length === 0) await context.mem.triggers.createStore();
        return runCrystallize(context, { yolo: true });
      },
    },
    conversations > 0 && {
      command: "mem learn",
      purpose: `repeated mistakes in ${plural(conversations, "past conversation")}`,
      run: () => runLearn(context, {}, []),
    },
    finishedWork.length > 0 && {
      command: `mem extract ${quoted(finishedWork.at(-1)?.id ?? "")}`,
      purpose:
        finishedWork.length > 1
          ? `the lessons of ${finishedWork.length} finished items, one at a time`
          : "the lessons of finished work",
      run: () => extractAll(context, finishedWork),
    },
  ];
  const steps = sources.filter((step) => step !== false);
  const byHand = { command: "mem remember --type core --title TEXT", purpose: "save a lesson in your own words" };
  return [...(steps.length > 0 ? steps : [byHand]), ...(await installSteps(context, found.agents))];
}

async function installSteps(context: Context, agents: readonly Host[]): Promise<Step[]> {
  const hasHooks = async (host: Host): Promise<boolean> =>
    openInstaller(context)
      .inspect({ host })
      .then(
        ({ missingEvents }) => missingEvents.length === 0,
        () => false,
      );
  if (agents.length === 0)
    return [{ command: "mem install --host HOST", purpose: `connect your agent: ${HOSTS.join(", ")}` }];
  const steps: Step[] = [];
  for (const host of agents) {
    if (await hasHooks(host)) continue;
    steps.push({
      command: `mem install --host ${host}`,
      purpose: `tell ${LAYOUTS[host].name} each lesson at its moment`,
      run: () => install(context, { host, skills: true }),
    });
  }
  return steps;
}

async function extractAll({ mem }: Context, items: Survey["finishedWork"]): Promise<Pick<Reply, "text">> {
  const lines: string[] = [];
  for (const { id, paths } of items) {
    // These items are known to be finished, so skip the question about too many changes since.
    const extraction = await mem.extract(paths, { maxChanges: Number.MAX_SAFE_INTEGER });
    const {
      outcomes = [],
      questions = [],
      unworded = [],
    } = extraction.status === "ok" ? await mem.review(extraction, { yolo: true }) : {};
    const waiting = questions.length + unworded.length;
    const held = waiting > 0 ? `. ${waiting} held for you: \`mem extract ${quoted(id)}\`` : "";
    lines.push(
      `${id}: saved ${plural(outcomes.filter(({ outcome }) => outcome === "created").length, "lesson")}${held}`,
    );
  }
  return { text: lines.join("\n") };
}

function quoted(word: string): string {
  return /^\w[\w.-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
