import { maskSecrets } from "@mem/core/internal";
import type { Cause } from "@mem/core/internal/experience";
import type { Difference } from "./difference.js";
import type { Finding } from "./patterns.js";
import { describeTasks } from "./statistics.js";

/** What a pattern suggests is missing from `SKILL.md`, and a section that supplies it. */
export interface Advice {
  hypothesis: string;
  heading: string;
  steps: string[];
  /** What a run that follows the advice visibly does. */
  expectation: string;
  place: "start" | "end";
}

const IMPACT_STEPS = [
  "List every domain that the change touches.",
  "Search for what depends on each part that you will change, and note the order in which the parts can change safely.",
  "Change one domain at a time, and run its tests before you go on.",
];

/** The advice for a failure pattern. What the successful runs did differently comes before any guess at the cause. */
export function adviceFor(finding: Finding, error: string | undefined, difference: Difference | undefined): Advice {
  const { dimension, value, cause } = finding.pattern;
  const guess = dimension === "error" ? adviceOnError(value) : adviceOnPattern(finding);
  if (!difference) return guess;
  const { commands, files } = difference;
  const deeds = [...commands.map((command) => `run ${code(command)}`), ...files.map((file) => `update ${code(file)}`)];
  const avoided = error === undefined ? "fell short" : `failed with ${code(error)}`;
  const steps = [
    ...deeds.map((deed) => `${capitalized(deed)}.`),
    `Runs that did ${deeds.length > 1 ? "these" : "this"} succeeded, and runs that did not ${avoided}.`,
  ];
  return {
    hypothesis: `SKILL.md does not say to ${deeds.join(", and to ")}, as the successful runs did.`,
    heading: capitalized(deeds[0] ?? ""),
    steps: cause ? [...steps, ...guess.steps] : steps,
    expectation: `The run does not fail to ${deeds.join(", or to ")}.`,
    place: guess.place,
  };
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function adviceOnError(error: string): Advice {
  return {
    hypothesis: `SKILL.md does not say how to avoid ${code(error)}.`,
    heading: `Avoid ${code(error)}`,
    steps: [
      `Earlier runs failed with ${code(error)}. Check for its cause before you start.`,
      "If it occurs, mend the cause and try again before you report that the task is done.",
    ],
    expectation: `The run does not end with ${code(error)}.`,
    place: "start",
  };
}

function adviceOnPattern({ pattern, runs }: Finding): Advice {
  const { dimension, cause } = pattern;
  if (cause) return adviceOnCause(cause);
  if (dimension === "scale" && pattern.value === "cross_domain") return adviceOnCause({ kind: "cross_domain" });
  const tasks =
    dimension === "regression" || dimension === "general"
      ? "these tasks"
      : describeTasks({ [dimension]: plainWords(pattern.value) });
  const topics = [...new Set(runs.flatMap(({ signature }) => signature.keywords).map(plainWords))].slice(-8);
  const reported = [...new Set(runs.flatMap(({ feedback, error }) => feedback ?? error ?? []))].slice(-3);
  const steps = [
    ...(dimension === "scale" && pattern.value === "system_wide"
      ? IMPACT_STEPS
      : ["Before changing anything, state what the finished result must do, and how you will check it."]),
    ...(topics.length > 0 ? [`Take extra care when the task involves: ${topics.join(", ")}.`] : []),
    ...reported.map((text) => `Rule out this earlier problem: ${code(text)}.`),
    "Check the result before you report that it is done.",
  ];
  const expectation = "The task is completed, and its result is checked before it is reported as done.";
  if (dimension !== "regression") {
    const hypothesis = `SKILL.md lacks guidance for ${tasks}${dimension === "general" ? ", or its description attracts tasks that it cannot do" : ""}.`;
    return { hypothesis, heading: `Care with ${tasks}`, steps, expectation, place: "start" };
  }
  return {
    hypothesis: `The skill worked until ${pattern.value}. It, or something that it relies on, changed around then.`,
    heading: `Problems since ${pattern.value}`,
    steps: [
      "Confirm that the commands and paths named in this skill still exist and behave as it says.",
      ...steps.slice(1),
    ],
    expectation,
    place: "start",
  };
}

function adviceOnCause({ kind, subject }: Cause): Advice {
  const it = subject === undefined ? "the tests" : code(subject);
  const advice = (lack: string, heading: string, ...steps: string[]): Advice => ({
    hypothesis: `SKILL.md ${lack}.`,
    heading,
    steps,
    expectation: `The run follows these steps: ${steps.join(" ")}`,
    place: kind === "check_failed" || kind === "missing_change" ? "end" : "start",
  });
  switch (kind) {
    case "missing_tool":
      return advice(
        `assumes that ${it} is installed`,
        `Check for ${it} first`,
        `Confirm that ${it} is installed.`,
        "If it is not, stop and tell the user how to install it.",
      );
    case "missing_file":
      return advice(
        `assumes that ${it} exists`,
        `Check for ${it} first`,
        `Confirm that ${it} exists.`,
        "If it does not, ask the user how to create it.",
      );
    case "dirty_tree":
      return advice(
        "assumes a clean working tree",
        "Start from a clean tree",
        "Run `git status`.",
        "If there are uncommitted changes, ask the user whether to commit or stash them.",
      );
    case "port_in_use":
      return advice(
        `assumes that port ${it} is free`,
        `Check port ${it} first`,
        `Confirm that port ${it} is free.`,
        "If it is not, use another port or ask the user.",
      );
    case "cross_domain":
      return advice(
        "goes to the change without an analysis of its impact on other domains",
        "Map the impact of cross-domain changes first",
        ...IMPACT_STEPS,
      );
    case "forbidden_path":
      return advice(
        `does not say that ${it} is off limits`,
        `Leave ${it} alone`,
        `Do not change ${it}.`,
        "If the task seems to need that, ask the user first.",
      );
    case "forbidden_command":
      return advice(
        `does not rule out ${it}`,
        `Do not run ${it}`,
        `Find a way that does not need ${it}.`,
        "If there is none, ask the user first.",
      );
    case "check_failed":
      return advice(
        `lets a run end without passing ${it}`,
        `Finish with ${it}`,
        `Run ${it}.`,
        "Mend every failure before you report that the task is done.",
      );
    case "missing_change":
      return advice(
        `does not ask for ${it} to be updated`,
        `Update ${it}`,
        `Before finishing, bring ${it} in line with the change.`,
      );
  }
}

/** Logged text enters a skill only as one short code span, where it is a quotation and not an instruction or markup. */
function code(text: string): string {
  return `\`${maskSecrets(text)
    .replace(/[\s\p{Cc}`]+/gu, " ")
    .trim()
    .slice(0, 160)}\``;
}

function plainWords(text: string): string {
  return maskSecrets(text)
    .replace(/[^\p{L}\p{N}_.-]+/gu, " ")
    .trim()
    .slice(0, 40);
}
