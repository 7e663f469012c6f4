import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readReaction } from "@mem/learn";
import { expect, test } from "vitest";
import { REPOSITORY } from "../../../scripts/test-support/scratch.js";

// Model-labelled: every prompt that follows a tool call in two projects that the reader was not tuned on.
// A place is `conversation.line`, with lines counted from 0.
const LABELS: Record<string, Record<string, string>> = JSON.parse(
  readFileSync(join(import.meta.dirname, "reaction-labels.json"), "utf8"),
);

function promptAt(project: string, place: string): string {
  const [conversation, line] = place.split(".");
  const file = join(REPOSITORY, "../shared/data/conversations", project, `${conversation.padStart(3, "0")}.jsonl`);
  return JSON.parse(readFileSync(file, "utf8").split("\n")[Number(line)]).text;
}

test("real next prompts are read as they were labelled", () => {
  const readings = Object.entries(LABELS).flatMap(([project, kinds]) =>
    Object.entries(kinds).flatMap(([label, places]) =>
      places.split(" ").map((place) => ({ label, kind: readReaction(promptAt(project, place)).kind })),
    ),
  );
  const right = readings.filter(({ label, kind }) => label === kind);
  expect(readings).toHaveLength(149);
  expect(right.length).toBeGreaterThanOrEqual(118);
  expect(right.filter(({ label }) => label === "complaint").length).toBeGreaterThanOrEqual(3);
});
