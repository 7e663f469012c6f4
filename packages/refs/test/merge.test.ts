import { mergeTrackers } from "@mem/refs";
import { expect, test } from "vitest";
import { memoryFile, openProject, trackerAt, trackerText } from "./project.js";

const base = trackerText("pnpm", { references: 5, idle: 9 });

test("both sides' increments are summed, with the later date and the changed strength", () => {
  const ours = trackerText("pnpm", { references: 7, idle: 4 });
  const theirs = trackerText("pnpm", { references: 8, idle: 1, strength: 2 });
  const merged = trackerText("pnpm", { references: 10, idle: 1, strength: 2 });
  expect(mergeTrackers({ base, ours, theirs })).toBe(merged);
  expect(mergeTrackers({ base, ours: theirs, theirs: ours })).toBe(merged);
  expect(mergeTrackers({ base, ours: base, theirs })).toBe(theirs);
});

test("referrers are combined, sorted and capped", async () => {
  const settings = { referenceTracking: { maxReferencesStored: 2 } };
  const branch = async (...conversations: string[]) => {
    const { refs, read } = openProject({ ...memoryFile("pnpm"), [trackerAt("pnpm")]: base }, settings);
    for (const conversation of conversations) await refs.record("pnpm", { conversation });
    return read(trackerAt("pnpm"));
  };
  const { config } = openProject({}, settings);
  const merged = mergeTrackers({ base, ours: await branch("a"), theirs: await branch("b", "b"), config });
  expect(merged).toContain("references: 8\n");
  expect(merged.match(/"\w+"\n +count: \d/g)).toEqual(['"first"\n    count: 5', '"b"\n    count: 2']);
});

test("a tracker that both sides created is summed, and their other keys are kept", () => {
  const merged = mergeTrackers({ base: "", ours: base, theirs: `${base}owner: qa\n` });
  expect(merged).toBe(`${trackerText("pnpm", { references: 10, idle: 9 })}owner: "qa"\n`);
});

test("a damaged side is refused", () => {
  expect(() => mergeTrackers({ base, ours: base, theirs: "", path: "a.refs.yml" })).toThrow("a.refs.yml");
});
