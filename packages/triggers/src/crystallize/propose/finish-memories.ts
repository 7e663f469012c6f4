import { MemError } from "@mem/core/internal";
import { testExamples } from "../../checks/examples.js";
import { eventsOf } from "../../when/conditions.js";
import { fromManifest } from "../manifest/convert.js";
import type { ManifestMemory } from "../manifest/manifest.js";

export function applyBlocks(
  memories: readonly ManifestMemory[],
  installed: readonly ManifestMemory[],
  names: readonly string[],
): ManifestMemory[] {
  const blockable = [...memories, ...installed.filter(({ enforce }) => enforce === "block")];
  const missing = names.find((name) => !blockable.some((memory) => memory.name === name));
  if (missing !== undefined) {
    const message = `"${missing}" is not among the memories to write. To block with an installed one, add "enforce: block" to its file.`;
    throw new MemError("invalid_argument", message);
  }
  return memories.map((memory) =>
    names.includes(memory.name) && memory.enforce !== "block" ? withBlock(memory) : memory,
  );
}

/** Makes a memory deny the calls that it matches, with an example of a mention that stays allowed. */
function withBlock(memory: ManifestMemory): ManifestMemory {
  if (!eventsOf(fromManifest(memory).memory).includes("PreToolUse")) {
    throw new MemError("invalid_argument", `${memory.name} gates no tool call, so it has nothing to block.`);
  }
  const command = memory.examples_fire?.find((example) => example.startsWith("Bash: "))?.slice("Bash: ".length);
  const mention = command === undefined ? [] : [`Bash: echo "${command}"`];
  return { ...memory, enforce: "block", examples_silent: [...(memory.examples_silent ?? []), ...mention] };
}

/** Drops empty fields, and the counter-examples of one part that another part of a merge fires on. */
export function tidy(memory: ManifestMemory): ManifestMemory {
  const checked = memory.merged_sources ? testExamples([fromManifest(memory).memory]) : [];
  const disproved = new Set(checked.filter(({ passed }) => !passed).map(({ example }) => example));
  const { body, ...fields } = { ...memory, examples_silent: memory.examples_silent?.filter((e) => !disproved.has(e)) };
  const filled = Object.entries(fields).filter(([, value]) => value !== undefined && String(value) !== "");
  return { name: memory.name, description: "", events: [], ...Object.fromEntries(filled), body };
}
