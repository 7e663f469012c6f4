import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "./measure.js";

/** One file of a generated store, and events that fire it. */
export interface GeneratedTrigger {
  path: string;
  text: string;
  prompt: string;
  call: { tool_name: string; tool_input: Record<string, string> };
}

const SYLLABLES = [..."bcdfghjklmnpqrstvwxz"].map((consonant, i) => consonant + "aeiou".charAt(i % 5));

/**
 * A seeded store. `no-force-push` fires on `git push --force` and "force push", and recommends `--force-with-lease`.
 * The others use made-up words: each has a prompt trigger and a command, path or content trigger.
 */
export function generateTriggers(count: number, seed = 1): GeneratedTrigger[] {
  const random = seededRandom(seed);
  const word = (): string => [0, 1, 2, 3].map(() => SYLLABLES[random(SYLLABLES.length)]).join("");
  const file = (name: string, triggers: string[], body: string): Pick<GeneratedTrigger, "path" | "text"> => {
    const fields = [
      `name: ${name}`,
      `description: The rule ${name}`,
      "events: UserPromptSubmit,PreToolUse",
      ...triggers,
    ];
    return { path: `${name}.md`, text: `---\n${fields.join("\n")}\ninject: full\n---\n\n${body}\n` };
  };

  return Array.from({ length: count }, (_, i) => {
    if (i === 0) {
      const triggers = [
        String.raw`trigger_prompt: \b(force.push)\b`,
        String.raw`trigger_pretool: Bash:git\s+push.*--force`,
      ];
      const forcePush = file("no-force-push", triggers, "Push with --force-with-lease.");
      return { ...forcePush, prompt: "can you force push this?", call: bash("git push --force origin main") };
    }
    const topic = word();
    const { triggers, call } = toolTrigger(i % 4, word(), word(), word());
    const prompt = String.raw`trigger_prompt: \b(${topic}|${word()}|${word()}\s+${word()})\b`;
    const body = Array.from({ length: 70 }, word).join(" ");
    return {
      ...file(`rule-${i}`, [prompt, ...triggers], body),
      prompt: `why does the ${topic} step fail on CI?`,
      call,
    };
  });
}

/** Writes such a store into a project, and returns its folder. */
export function writeTriggerStore(project: string, count: number, seed = 1): string {
  const folder = join(project, ".workflow", "synapsys");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, ".synapsys.json"), "{}\n");
  for (const { path, text } of generateTriggers(count, seed)) writeFileSync(join(folder, path), text);
  return folder;
}

function toolTrigger(
  shape: number,
  a: string,
  b: string,
  c: string,
): { triggers: string[]; call: GeneratedTrigger["call"] } {
  const specs = (...items: string[]): string => `trigger_pretool: ${items.join(",")}`;
  if (shape === 0) return { triggers: [specs(String.raw`Bash:${a}\s+(${b}|${c})`)], call: bash(`${a} ${c} --verbose`) };
  if (shape === 1) {
    return {
      triggers: [specs(`Bash:(${a}|${b})`, String.raw`Read:${c}\.env`)],
      call: bash(`cd api && npx ${b} --all`),
    };
  }
  if (shape === 2) {
    return { triggers: [specs(`Edit:src/${a}/`, `Write:src/${b}/`)], call: edit(`src/${a}/index.ts`, "return total;") };
  }
  const triggers = [
    specs(String.raw`Edit:\.tsx`, String.raw`Write:\.tsx`),
    String.raw`trigger_pretool_content: <${a}\b`,
    String.raw`trigger_pretool_content_not: import\s+\{[^}]*\b${b}\b`,
  ];
  return { triggers, call: edit("src/ui/Cart.tsx", `return <${a} items={items} />;`) };
}

export function bash(command: string): GeneratedTrigger["call"] {
  return { tool_name: "Bash", tool_input: { command, description: "Run the next step" } };
}

export function edit(path: string, text: string): GeneratedTrigger["call"] {
  return {
    tool_name: "Edit",
    tool_input: { file_path: `/home/dev/shop/${path}`, old_string: "TODO", new_string: text },
  };
}
