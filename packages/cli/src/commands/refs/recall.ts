import type { MemoryType } from "@mem/core";
import { plural } from "@mem/core/internal";
import type { RecallFilter } from "@mem/refs";
import type { Mem, Recalled } from "@mem/sdk";
import type { Command } from "commander";
import { action, commaList, type Reply, wholeNumber } from "../../command.js";
import type { Context } from "../../context.js";
import { wrap } from "../../terminal/layout.js";
import { columns } from "../../terminal/output.js";
import { bold, dim, yellow } from "../../terminal/style.js";
import { memoryType } from "../memories/options.js";

interface RecallOptions extends Pick<RecallFilter, "agent" | "limit" | "budget"> {
  type?: MemoryType[];
  tag?: string[];
  archived?: boolean;
  full?: boolean;
}

export function addRecall(program: Command): void {
  const types = (value: string, earlier: MemoryType[] = []): MemoryType[] => commaList(value, earlier).map(memoryType);
  program
    .command("recall")
    .description("search the memories, best first")
    .argument("<query...>", "words, identifiers or paths")
    .option("--type <types>", "only these types", types)
    .option("--tag <tags>", "only those with all of these tags", commaList)
    .option("--agent <id>", "only what this agent sees: the base scope and its own")
    .option("--archived", "include archived memories")
    .option("--limit <count>", "the most results (default: 10)", wholeNumber(1))
    .option("--budget <characters>", "the most memory text to return (default: 8000)", wholeNumber(1))
    .option("--full", "print the bodies that fit the budget too")
    .action(
      action<RecallOptions, [string[]]>((context, { type, tag, agent, archived, limit, budget, full }, words) => {
        const filter = { types: type, tags: tag, agent, includeArchived: archived, limit, budget };
        return recallMemories(context, words.join(" "), filter, full);
      }),
    );
}

/** With `full`, the text holds the bodies as the JSON does. */
async function recallMemories(context: Context, query: string, filter: RecallFilter, full = false): Promise<Reply> {
  const mem = await context.memories();
  const recalled = await mem.recall(query, filter);
  const { results, omitted, diagnostics } = recalled;
  const entries = results.map((hit, i) => formatHit(hit, i + 1, full));
  if (omitted > 0) entries.push(`${plural(omitted, "match", "matches")} left out. Raise --budget to see more.`);
  if (entries.length === 0) entries.push(await noMatch(mem, query, filter));
  return { json: recallJson(recalled), text: wrap(entries.join("\n\n"), columns()), diagnostics };
}

/**
 * The reply when nothing matches. It mentions archived matches, so that they do not look as if they were never saved.
 */
async function noMatch(mem: Mem, query: string, filter: RecallFilter): Promise<string> {
  const { results } = await mem.recall(query, { ...filter, includeArchived: true });
  return results.length === 0 ? "No memory matches." : "Only archived memories match. Add --archived to see them.";
}

export function recallJson({ results, omitted, diagnostics }: Recalled): unknown {
  const hits = results.map((hit) => {
    const {
      slug,
      id = null,
      title,
      description,
      type,
      scope,
      tags,
      strength,
      references,
      path,
      indicator = null,
    } = hit;
    return {
      ...{ slug, id, title, description, type, scope, tags, strength, references, path },
      score: Number(hit.score.toPrecision(4)),
      indicator,
      body: hit.complete ? hit.body : null,
      outdated: hit.outdated,
    };
  });
  return { results: hits, omitted, diagnostics };
}

function formatHit(hit: Recalled["results"][number], rank: number, full: boolean): string {
  const { slug, title, description, type, scope, references, text, complete } = hit;
  const facts = [slug, type, scope !== "base" && scope, references > 0 && plural(references, "reference")];
  const prose = full ? text.slice(title.length).trim() : description === title ? "" : description;
  const lines = [
    dim(facts.filter(Boolean).join(" · ")),
    ...(prose === "" ? [] : prose.split("\n")),
    ...(hit.outdated ? [yellow(hit.outdated)] : []),
    ...(full && !complete ? [dim(`The body is over the budget: mem show ${slug}`)] : []),
  ];
  const number = `${rank}. `;
  return [number + bold(title), ...lines.map((line) => line && " ".repeat(number.length) + line)].join("\n");
}
