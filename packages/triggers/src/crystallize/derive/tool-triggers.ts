import { findActivities, slashCommands } from "./activities.js";
import { isRule } from "./classify.js";
import { clientGates, commandGates, flagGates } from "./command-gates.js";
import type { Command } from "./commands.js";
import { findConstructs } from "./constructs.js";
import { findPaths, pathGates, scopeGate } from "./paths.js";
import { type Gate, unique } from "./patterns.js";
import { isProhibition, type Sentence } from "./sentences.js";

interface ToolTriggers {
  gates: Gate[];
  content: string[];
  /** How a user would ask for the gated action. */
  phrases: string[];
  aboutWrittenContent: boolean;
}

export function findToolTriggers(
  sentences: readonly Sentence[],
  commands: readonly Command[],
  body: string,
): ToolTriggers {
  const headlines = sentences.filter(({ headline }) => headline);
  const description = headlines.map(({ text }) => text).join(" ");
  const paths = findPaths(sentences);
  const constructs = findConstructs(sentences, commands);
  const named = findActivities(sentences);
  const flagged = flagGates(sentences, commands, named.length > 0);
  const commanded = [...commandGates(commands, description), ...flagged];
  const aboutWrittenContent = constructs.some(({ headline }) => headline);
  const forbids = flagged.length > 0 || commands.some(({ stance }) => stance === "avoid");
  const aboutCommands = commanded.length > 0 && (forbids || commands.some(({ headline }) => headline));
  // A content list applies to every spec, so it cannot stand beside gates on commands or on whole files.
  if (aboutWrittenContent || (constructs.length > 0 && !aboutCommands && pathGates(paths, false).length === 0)) {
    return {
      gates: [scopeGate(paths, `${description}\n${body}`, constructs[0]?.code ?? "")],
      content: constructs.map(({ pattern }) => pattern),
      phrases: constructs.flatMap(({ phrases }) => phrases),
      aboutWrittenContent,
    };
  }
  const activities = named.length > 0 ? named : slashCommands(description);
  // "Run X before Y" matters at Y. "Never pass X when Y" matters only at X, and may come to block it.
  const occasions = named.filter(
    ({ occasion, headline }) => occasion && (!forbids || (headline && !isProhibition(description))),
  );
  const gates = [...(aboutCommands ? occasions : activities), ...commanded, ...pathGates(paths, !aboutCommands)];
  return {
    gates: gates.length > 0 || !isRule(description, body) ? gates : clientGates(description),
    content: [],
    phrases: activities.flatMap(({ phrases }) => phrases ?? []),
    aboutWrittenContent,
  };
}

/** Calls that the gates must leave alone: what the note recommends, and a gated command without its flag. */
export function allowedCalls(commands: readonly Command[], gates: readonly Gate[]): string[] {
  const specs = gates.flatMap((gate) => gate.specs);
  const patterns = specs.filter((spec) => spec.startsWith("Bash:")).map((spec) => new RegExp(spec.slice(5), "i"));
  if (patterns.length === 0) return [];
  const candidates = commands.flatMap(({ stance, text, program, subcommands }) => {
    if (stance === "prefer") return [text];
    return stance === "avoid" ? [[program, ...subcommands].join(" "), `${program} --help`] : [];
  });
  const allowed = unique([...gates.flatMap((gate) => gate.allowed ?? []), ...candidates]).filter(
    (text) => !patterns.some((pattern) => pattern.test(text)),
  );
  const real = allowed.filter((text) => text.includes(" ") && !text.endsWith(" --help"));
  return (real.length > 0 ? real.slice(0, 3) : allowed.slice(-1)).map((text) => `Bash: ${text}`);
}
