import type { Choices, Cluster, ClusterChoice, OpenQuestion, ReadyProposal } from "@mem/triggers/crystallize";
import { print } from "../../terminal/output.js";
import { askText, cancelled, choose, confirm } from "../../terminal/prompts.js";
import { bold, render } from "../../terminal/style.js";
import { formatCluster, formatStaleness } from "./format.js";

const MOST_EXAMPLES = 3;

/** Puts one question to the user, and gives the choices with the answer added. */
export async function askDecision(decision: OpenQuestion, choices: Choices, current: string): Promise<Choices> {
  const { question, name = "", staleness, cluster } = decision;
  if (staleness) print(`\n${formatStaleness(staleness)}`);
  if (cluster)
    return { ...choices, clusters: { ...choices.clusters, [name]: await askCluster(decision, cluster, choices) } };
  if (question.id === "sources") return { ...choices, sources: await askSources(decision, current) };
  const answer = await choose(question.message, question.options);
  if (question.id !== "examples") return { ...choices, [question.id]: answer };
  if (answer === "skip") return { ...choices, skip: [...(choices.skip ?? []), name] };
  return { ...choices, examples: { ...choices.examples, [name]: await askExamples() } };
}

/** The names that the user wants to block with. Each is shown with what it would deny and allow. */
export async function askBlocks({ manifest, suggestBlock }: ReadyProposal): Promise<string[]> {
  const names: string[] = [];
  for (const memory of manifest.memories.filter(({ name }) => suggestBlock.includes(name))) {
    const denied = memory.examples_fire?.filter((example) => example.startsWith("Bash: ")) ?? [];
    const lines = [
      `${bold(memory.name)}: ${memory.description}`,
      ...(memory.trigger_pretool ?? []).map((spec) => `  pattern  ${spec}`),
      ...denied.map((example) => `  denies   ${example}`),
      ...(memory.examples_silent ?? []).map((example) => `  allows   ${example}`),
    ];
    print(`\n${lines.join("\n")}`);
    if (await confirm("Advice arrives after a command ran. Block these commands instead?", false))
      names.push(memory.name);
  }
  return names;
}

async function askSources({ question }: OpenQuestion, current: string): Promise<string[]> {
  const { multiselect } = await import("@clack/prompts");
  const options = question.options.map(({ id, label }) => ({ value: id, label: render(label, false), hint: id }));
  const initialValues = options.filter(({ value }) => value === current).map(({ value }) => value);
  const answer = await multiselect({ message: question.message, options, initialValues });
  if (typeof answer === "symbol") throw cancelled();
  return answer;
}

async function askExamples(): Promise<string[]> {
  const examples: string[] = [];
  while (examples.length < MOST_EXAMPLES) {
    const example = await askText(`Example phrase ${examples.length + 1} (leave it empty to finish)`);
    if (example === "") break;
    examples.push(example);
  }
  return examples;
}

async function askCluster({ question }: OpenQuestion, cluster: Cluster, { store }: Choices): Promise<ClusterChoice> {
  print(`\n${formatCluster(cluster)}`);
  const action = await choose("These memories overlap. What should happen to them?", question.options);
  const members = cluster.members.map(({ memory }) => ({ id: memory.name, label: memory.name }));
  if (action === "keep-one") return { action, name: await choose("Which one?", members) };
  if (action !== "merge") return { action: action === "skip" ? "skip" : "keep-all" };
  const host = cluster.members.find(({ installedIn }) => installedIn !== undefined && installedIn === store);
  const first = (host ?? cluster.members[0])?.memory;
  const kebab = (name: string): string | undefined =>
    /^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name) ? undefined : "Use kebab-case, such as no-force-push.";
  const name = host ? undefined : await askText("Name of the merged memory", first?.name, kebab);
  const description = await askText("Its description", first?.description);
  return { action, name, description: description || undefined };
}
