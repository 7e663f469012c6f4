import type { Reflection } from "@mem/router";
import type { Command } from "commander";
import { action, EXIT } from "../../command.js";
import { wrap } from "../../terminal/layout.js";
import { columns, print, summarizeChanges } from "../../terminal/output.js";
import { confirm } from "../../terminal/prompts.js";
import { bold, dim, green, red } from "../../terminal/style.js";
import { block, formatTally, paragraphs, toJson, typed } from "./format.js";

export function addReflect(program: Command): void {
  program
    .command("reflect")
    .description("find why a skill falls short, and propose an edit to it")
    .argument("<skill>", "its name")
    .option("--apply", "make the proposed edit")
    .action(
      action<{ apply?: boolean }, [string]>(async (context, { apply = false }, skill) => {
        const router = await context.mem.router();
        const reflection = await router.reflect(skill);
        // The profile is where a pattern that is still too weak to act on is kept.
        await router.saveProfiles([skill]);
        const { changes, question } = reflection;
        const asking = !apply && changes.length > 0 && context.interactive;
        if (asking) print(`${formatReflection(reflection)}\n`);
        const applied = changes.length > 0 && (asking ? await confirm(`Add this section to ${skill}?`) : apply);
        if (applied) await router.apply(reflection);

        const { diagnostics } = router;
        const ending = applied ? changes.map(({ path }) => `Wrote ${path}`).join("\n") : nextStep(reflection);
        const settled = applied && { status: "applied", question: undefined };
        return {
          json: toJson({ ...reflection, ...settled, changes: summarizeChanges(changes), diagnostics }),
          text: paragraphs(!asking && formatReflection(reflection), wrap(ending, columns())),
          diagnostics,
          exitCode: question && changes.length > 0 && !applied && !asking ? EXIT.needsDecision : EXIT.done,
        };
      }),
    );
}

function formatReflection({
  skill,
  evidence,
  patterns,
  repeatedError,
  difference,
  hypothesis,
  proposal,
  testCase,
  confidence,
  band,
}: Reflection): string {
  const prose = (text: string): string => wrap(text, columns() - 2);
  const colored = (line: string): string =>
    /^(?:\+\+\+|---|@@)/.test(line) ? dim(line) : line[0] === "+" ? green(line) : line[0] === "-" ? red(line) : line;
  return paragraphs(
    `${bold(skill)}: ${formatTally(evidence)}`,
    block(
      "Patterns",
      prose(
        patterns
          .slice(0, 5)
          .map(({ description }) => `- ${description}`)
          .join("\n"),
      ),
    ),
    repeatedError &&
      patterns[0]?.dimension !== "error" &&
      block(`The error in ${repeatedError.runs} runs`, prose(repeatedError.text)),
    difference &&
      block(
        "Only the successful runs",
        prose(
          [
            ...difference.commands.map((command) => `- ran ${command}`),
            ...difference.files.map((file) => `- changed ${file}`),
          ].join("\n"),
        ),
      ),
    block("Hypothesis", prose(hypothesis ?? "")),
    block("Proposed fix", proposal?.diff?.trimEnd().split("\n").map(colored).join("\n") ?? proposal?.section ?? ""),
    testCase && block("Test case", prose(`Prompt: ${testCase.prompt}\nExpected: ${testCase.expectedOutput}`)),
    patterns.length > 0 && `Confidence: ${confidence.toFixed(2)} (${band})`,
  );
}

function nextStep({ skill, band, patterns, proposal, changes, testCase }: Reflection): string {
  if (patterns.length === 0) return "No failure repeats, so there is nothing to change.";
  if (band === "low") return "That is too little evidence for a change. Wait for more runs.";
  const name = typed(skill);
  const guard = patterns.some(({ cause, value }) => cause || value === "cross_domain")
    ? ` \`mem harness ${name}\` can make a guard for it.`
    : "";
  if (!proposal) return `The skill already has the section that this calls for.${guard}`;
  if (changes.length === 0) return `This skill's file is not in the project, so add the section by hand.${guard}`;
  const evaluate = testCase
    ? " and adds the test case to its evals; then evaluate the skill, for example with /autoresearch-skills"
    : "";
  return `The skill is unchanged. \`mem reflect ${name} --apply\` makes the edit${evaluate}.${guard}`;
}
