import { toHostReply } from "@mem/hooks";
import { expect, test } from "vitest";

const BEFORE_TOOL = { claude: "PreToolUse", codex: "PreToolUse", gemini: "BeforeTool", cursor: "preToolUse" };
const reply = (host, decision, hook_event_name = BEFORE_TOOL[host]) =>
  toHostReply({ host, payload: { hook_event_name }, ...decision });

test.each(["claude", "codex", "gemini"])("%s shows a notice alone, with text or with a block", (host) => {
  expect(reply(host, { notice: "Look" })).toEqual({ systemMessage: "Look" });
  for (const decision of [{ text: "Advice" }, { block: "No" }]) {
    expect(reply(host, { ...decision, notice: "Look" })).toEqual({ ...reply(host, decision), systemMessage: "Look" });
  }
  expect(reply(host, { notice: "Look" }, "SessionEnd")).toBeUndefined();
});

test("Cursor has no place for a notice", () => {
  expect(reply("cursor", { notice: "Look" })).toEqual({});
});

test("Claude Code asks, and only before a call", () => {
  expect(reply("claude", { ask: "Sure?", text: "Advice" })).toEqual({
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "ask",
      permissionDecisionReason: "Sure?",
      additionalContext: "Advice",
    },
  });
  expect(reply("claude", { ask: "Sure?" }, "PostToolUse")).toBeUndefined();
});

test.each(["codex", "gemini", "cursor"])("%s cannot ask, so it denies with the reason", (host) => {
  expect(reply(host, { ask: "Sure?" })).toEqual(reply(host, { block: "Sure?" }));
});

test.each(Object.keys(BEFORE_TOOL))("a block wins over a question on %s", (host) => {
  expect(reply(host, { ask: "Sure?", block: "No" })).toEqual(reply(host, { block: "No" }));
});
