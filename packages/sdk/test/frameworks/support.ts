import { expect } from "vitest";
import { inMemory } from "../support.js";

export const LESSON = "Use `python3`, not `python`";
export const [BRIEFING, ON_PROMPT, ON_CALL] = ["Write in English", "Name the ticket", "Pin new packages"];

/** A memory for each way of arriving, and a shell that records what it ran. */
export async function shop() {
  const { mem } = inMemory();
  await mem.remember(BRIEFING, { when: { always: true } });
  await mem.remember(ON_PROMPT, { when: { asks: ["release"] } });
  await mem.remember(ON_CALL, { when: { runs: ["pnpm add"] } });
  await mem.remember("Never run `make clean`", { block: true });
  const ran = [];
  function shell({ command }) {
    ran.push(command);
    const isMissing = command.startsWith("python ");
    return { exitCode: isMissing ? 127 : 0, output: isMissing ? "bash: python: command not found" : "ok" };
  }
  return { mem, ran, shell };
}

export const timesIn = (request, text) => JSON.stringify(request).split(text).length - 1;

/** A provider's cache holds while each request starts with the one before it. */
export function expectOnlyAppends(requests) {
  expect(requests.length).toBeGreaterThan(1);
  for (const [i, earlier] of requests.slice(0, -1).entries())
    expect(requests[i + 1].slice(0, earlier.length)).toEqual(earlier);
}

export async function referencesIn(mem) {
  return (await mem.refs.list()).trackers.map(({ slug, references }) => [slug, references]);
}
