import { readReaction } from "@mem/learn";
import { expect, test } from "vitest";

test.each([
  ["objection", ["no, the other table", "I meant the staging one", "thanks, but it doesnt work", "same error"]],
  ["retry", ["try again", "다시 해줘"]],
  ["fault", ["the chart doesn't render", "I'm getting a 502", "TypeError: x is undefined", "No thanks. CI is failing"]],
  ["praise", ["Great, commit it", "that worked", "좋아"]],
  ["moving_on", ["commit", "can you open a PR?", "add a test that fails without it", "retry if the upload fails"]],
  ["neither", ["", "No, thanks", "yes", "2", "is that safe?", "<task-notification>failed</task-notification>"]],
])("reads %s", (expected, messages) => {
  for (const message of messages) {
    const reaction = readReaction(message);
    expect(reaction.kind === "complaint" ? reaction.form : reaction.kind, message).toBe(expected);
  }
});
