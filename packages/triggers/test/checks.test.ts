import { createInMemoryStorage } from "@mem/core";
import { applyChanges, updateText } from "@mem/core/internal";
import { lintTriggers, parseExample, planTriggerFixes, replay, testExamples } from "@mem/triggers/checks";
import { describe, expect, test } from "vitest";
import { call, fileOf, memoryOf, parse, payloadOf } from "./support.js";

const raw = String.raw;
const onPrompt = (pattern: string, more = "") => `events: UserPromptSubmit\ntrigger_prompt: ${pattern}\n${more}`;
const onCall = (specs: string, more = "") => `events: PreToolUse\ntrigger_pretool: ${specs}\n${more}`;

describe("examples", () => {
  test.each([
    ["Fix: the build", { hook_event_name: "UserPromptSubmit", prompt: "Fix: the build" }],
    ["Prompt: Read: the docs", { hook_event_name: "UserPromptSubmit", prompt: "Read: the docs" }],
    ["Bash: cat <<< hi", call("Bash", { command: "cat <<< hi" })],
    ["Write: a.ts <<< one", call("Write", { file_path: "a.ts", content: "one" })],
    ['mcp__chat: {"channel":"x"}', call("mcp__chat", { channel: "x" })],
    ["Bash: t >>> FAIL", call("Bash", { command: "t" }, { hook_event_name: "PostToolUse", tool_response: "FAIL" })],
    ['{"hook_event_name":"Stop"}', { hook_event_name: "Stop" }],
  ])("%s", (example, payload) => {
    expect(parseExample(example)).toEqual(payload);
  });

  test("run against their own memory, even a disabled one", () => {
    const examples = "examples_fire:\n  - Deploy: prod, now\n  - Deploy: dev\nexamples_silent: Deploy: production";
    const results = testExamples([memoryOf(onCall("Deploy:prod", `disabled: true\n${examples}`))]);
    expect(results.map(({ passed, reason }) => [passed, reason])).toEqual([
      [true, undefined],
      [false, "no-pretool-match"],
      [false, undefined],
    ]);
  });
});

describe("lint of one memory", () => {
  const rulesOf = (fields: string) => {
    const { diagnostics } = parse(fields);
    const { errors, warnings, broadTriggers } = lintTriggers({ memories: [memoryOf(fields)], diagnostics });
    return [...errors, ...warnings, ...broadTriggers].map(({ severity, rule }) => `${severity} ${rule}`).join();
  };

  test.each([
    [onCall(raw`Bash:git\s+push\b.*--force,Edit:.*\.tsx,Bash:(\w+/)+bin`), ""],
    [onPrompt("(배포|迁移)"), ""],
    [onPrompt("deploy(ment"), "error invalid-pattern"],
    [onPrompt(raw`^deploy (\w+\s?)+$`), "error slow-pattern"],
    [onCall("Write:a", "trigger_pretool_content: select.*from.*where.*and.*limit"), "warning slow-pattern"],
    [onPrompt("deploy", "examples_fire: ship it"), "error example-failed"],
    [onPrompt("deploy", "expires: 2001-01-01"), "warning expired"],
    [onPrompt("deploy", "enforce: block"), "warning field-without-event"],
    [onPrompt("deploy", "domain: ops"), "warning unsupported-field"],
    [onPrompt(raw`\b(ci|pr)\b`), "medium too-broad-trigger"],
    [onPrompt(raw`\b(commit|should)\b`), "medium too-broad-trigger"],
    [onPrompt(".*"), "medium too-broad-trigger"],
    [onCall("Bash:a", "trigger_pretool_content_not: x"), "warning negative-without-positive"],
    [onCall("Bash:cut -d, -f1 a"), "warning tool-name"],
    ["events: PreToolUse", "warning event-without-trigger"],
    ["events: PostToolUse", "warning untargeted-posttool"],
    ["description: nothing else", "warning no-events"],
  ])("%j: %s", (fields, expected) => {
    expect(rulesOf(fields)).toBe(expected);
  });
});

describe("lint of pairs", () => {
  const words = (list: string, more = "") => onPrompt(raw`\b(${list})\b`, more);
  const gated = (content: string) => onCall(raw`Edit:\.tsx`, `trigger_pretool_content: ${content}`);

  test.each([
    [words("alpha|bravo|delta"), words("alpha|gamma|kappa"), "", ""],
    [words("alpha|bravo"), words("alpha|gamma"), "", "low trigger-overlap"],
    [words("alpha|bravo|delta"), words("alpha|bravo|gamma"), "", "medium trigger-overlap"],
    [words("alpha|bravo", "domain: git"), words("alpha|bravo", "domain: ci"), "", "high trigger-overlap"],
    [words("alpha|bravo", "domain: git"), words("alpha|bravo", "domain: [git:push]"), "", "low trigger-overlap"],
    [words("alpha"), words("bravo"), "alpha, alpha", "medium trigger-body-overlap"],
    [words("alpha"), words("bravo"), "alpha ".repeat(4), "high trigger-body-overlap"],
    [words("alpha"), words("bravo"), `[[a]] ${"alpha ".repeat(4)}`, "low trigger-body-overlap"],
    [onCall(raw`Bash:git\s+(push|tag)`), onCall(raw`Bash:git\s+(push|pull)`), "", "medium pretool-overlap"],
    [onCall("Bash:git push.*--force"), onCall(raw`Bash:git\s+push`), "", "high pretool-overlap"],
    [onCall("Bash:deploy"), onCall("Edit:deploy"), "", ""],
    [gated("<img"), gated("<button"), "", ""],
    [onCall("Bash:deploy"), onCall("Bash:deploy", "disabled: true"), "", ""],
  ])("%j and %j with the body %j: %s", (a, b, body, expected) => {
    const { pairs, passed } = lintTriggers({ memories: [memoryOf(a, "a"), memoryOf(b, "b", body)] });
    expect(pairs.map(({ severity, rule }) => `${severity} ${rule}`).join()).toBe(expected);
    expect(passed).toBe(!expected.startsWith("high"));
  });
});

describe("fixes", () => {
  async function fixed(text: string) {
    const storage = createInMemoryStorage();
    await updateText(storage, "store/a.md", () => text);
    await applyChanges(storage, await planTriggerFixes({ storage, folder: "store" }));
    expect(await planTriggerFixes({ storage, folder: "store" })).toEqual([]);
    return new TextDecoder().decode(await storage.read("store/a.md"));
  }

  test("take no quoted # for a comment", async () => {
    expect(await fixed(fileOf(onPrompt('"(?i)a # b"')))).toBe(fileOf(onPrompt("'a # b'")));
  });

  test("change only the faulty lines, and keep comments and line ends", async () => {
    const crlf = (fields: string) => fileOf(fields).replaceAll("\n", "\r\n");
    const before = "owner: me\ntrigger_prompt: (?i).*deploy.*\ntrigger_pretool:\n  # why\n  - edit|Write:src/ # both";
    const after =
      "owner: me\ntrigger_prompt: deploy\n# why\n# both\ntrigger_pretool: Edit:src/,Write:src/\nevents: UserPromptSubmit,PreToolUse";
    expect(await fixed(crlf(before))).toBe(crlf(after));
  });

  test.each([fileOf(onCall("bash:rm", "enforce: block")), fileOf(onPrompt(raw`a\.*`)), "---\ntrigger_prompt: .*open"])(
    "leave %j alone",
    async (text) => {
      expect(await fixed(text)).toBe(text);
    },
  );
});

test("replay counts fires, compares with a baseline and masks its samples", async () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  async function* events() {
    yield* ["Bash: git push", `Bash: TOKEN=${secret} git push -f`, "Bash: ls", "Bash: git tag -f", "push it"].map(
      payloadOf,
    );
    yield { hook_event_name: "SessionEnd" };
  }
  const result = await replay({
    memories: [memoryOf(onPrompt("never"), "idle"), memoryOf(onCall("Bash:git.*-f", "enforce: block"))],
    baseline: [memoryOf(onCall("Bash:git push"))],
    events: events(),
  });
  expect(result).toMatchObject({
    events: { PreToolUse: 4, UserPromptSubmit: 1 },
    memories: [
      { name: "rule", fires: 2, blocks: 2, rate: 0.5 },
      { name: "idle", fires: 0, rate: 0 },
    ],
    changes: [
      {
        name: "rule",
        gained: 1,
        lost: 1,
        blocks: 2,
        gainedSamples: ["Bash: git tag -f"],
        lostSamples: ["Bash: git push"],
      },
    ],
  });
  expect(JSON.stringify(result)).not.toContain(secret);
});

test("lint accepts what crystallize writes: spare triggers, and links in the note's own spelling", () => {
  const written = "trigger_prompt: follow-up-pr\nsource_hash: sha256:ab";
  const memories = [
    memoryOf(onCall("Bash:git push", written), "follow-up"),
    memoryOf(onCall("Bash:git push --force"), "no-force", "See [[follow_up]]."),
  ];
  expect(lintTriggers({ memories })).toMatchObject({ warnings: [], pairs: [{ severity: "low" }] });
});
