import { testExamples } from "../../checks/examples.js";
import type { TriggerMemory } from "../../trigger-memory.js";

/** Whether one memory, read back from its store, fires. */
export interface SmokeTest {
  name: string;
  /** The event that was tried, spelled like an entry of `examples_fire`. */
  example: string;
  fired: boolean;
}

/** Takes the first memory with a prompt trigger, else the first with an example, and tries its description first. */
export function smokeTest(installed: readonly TriggerMemory[], names: readonly string[]): SmokeTest | undefined {
  const byName = new Map(installed.map((memory) => [memory.name, memory]));
  const candidates = names.flatMap((name) => byName.get(name) ?? []);
  const prompted = candidates.find(({ events }) => events.includes("UserPromptSubmit"));
  const memory = prompted ?? candidates.find(({ examplesFire }) => examplesFire.length > 0);
  if (!memory) return undefined;
  const examplesFire = [...(prompted ? [`Prompt: ${memory.description}`] : []), ...memory.examplesFire];
  const results = testExamples([{ ...memory, examplesFire, examplesSilent: [] }]);
  const result = results.find(({ passed }) => passed) ?? results[0];
  return result && { name: memory.name, example: result.example, fired: result.passed };
}
