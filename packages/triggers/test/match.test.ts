import { createMatcher } from "@mem/triggers";
import { describe, expect, test } from "vitest";
import { call, fires, memoryOf, payloadOf, verdictOf } from "./support.js";

const raw = String.raw;
const onPrompt = (pattern: string, more = "") => `events: UserPromptSubmit\ntrigger_prompt: ${pattern}\n${more}`;
const onCall = (spec: string, more = "") => `events: PreToolUse\ntrigger_pretool:\n  - ${spec}\n${more}`;
const after = (fields: string) => `events: PostToolUse\n${fields}`;

describe("a spec is searched in the call's subject", () => {
  test.each([
    ["Bash:^git", "Bash: git status", true],
    ["Bash:^git", "Bash: cd a && sudo git status", true],
    ["Bash:^git", "Bash: legit status", false],
    [raw`Bash:\bgit`, "Bash: cd a\ngit status", true],
    ['Bash:echo "hi there"', 'Bash: echo "hi there"', true],
    [raw`Bash:a\tb`, "Bash: printf 'a\tb'", true],
    [raw`Edit:\.ts$`, "Edit: /repo/a.ts", true],
    [raw`Edit:\.ts$`, "Edit: /repo/a.tsx", false],
    [raw`Edit:\.ts"`, "Edit: /repo/a.ts", true],
    [raw`Edit:\.ts"`, "Edit: /repo/a.tsx", false],
    ["Edit:src/db/", raw`Edit: C:\repo\src\db\a.ts`, true],
    ["Edit:^src/db/", call("Edit", { file_path: "/repo/src/db/a.ts" }, { cwd: "/repo" }), true],
    ["Edit:/src/db/", call("Edit", { file_path: "src/db/a.ts" }, { cwd: "/repo" }), true],
    ["Bash:git push", call("Bash", { command: "git status", description: "before git push" }), false],
    ["Write:src/db/", "Write: notes.md <<< see src/db/", false],
    ["*:src/db/", call("mcp__fs__write", { path: "notes.md", content: "see src/db/" }), false],
    ["*:^drop", call("mcp__db__run", { name: "x", steps: [{ sql: "DROP TABLE a" }] }), true],
    ['Bash:"run_in_background":true', call("Bash", { command: "x", run_in_background: true }), true],
    ['*:"timeout":\\d', call("Bash", { command: "x", timeout: 5 }), true],
    ["Bash:command", "Bash: ls", false],
    ["WebSearch", "WebSearch: anything", true],
    ["bash:ls", "Bash: ls", false],
  ])("%s on %j: %s", (spec, event, expected) => {
    expect(fires(onCall(spec), event)).toBe(expected);
  });

  test("a description cannot satisfy an exclusion", () => {
    const fields = onCall("Bash:kubectl apply", "exclude_pretool: Bash:--dry-run");
    expect(fires(fields, call("Bash", { command: "kubectl apply", description: "no --dry-run" }))).toBe(true);
    expect(verdictOf(fields, "Bash: kubectl apply --dry-run")).toMatchObject({
      reason: "exclude-matched",
      matched: { excludedPattern: "Bash:--dry-run" },
    });
  });

  test("each file of a patch is judged by its own path and added lines", () => {
    const patch = (a: string, b: string) =>
      call("apply_patch", {
        command: `*** Begin Patch\n*** Update File: a.tsx\n-<button>\n+${a}\n*** Add File: b.md\n+${b}\n*** End Patch`,
      });
    const fields = onCall(raw`Edit:\.tsx$`, "trigger_pretool_content: ^<button");
    expect(fires(fields, patch("<button>", "x"))).toBe(true);
    expect(fires(fields, patch("x", "<button>"))).toBe(false);
  });
});

describe("written content", () => {
  const gate = (positive: string, negative = "") =>
    onCall("*:", `trigger_pretool_content: ${positive}\ntrigger_pretool_content_not: ${negative}`);

  test.each(["Edit", "Write", "MultiEdit", "NotebookEdit"])("of %s", (tool) => {
    expect(verdictOf(gate(raw`^<button\b`), `${tool}: a <<< x\n<BUTTON>`).matched).toMatchObject({
      contentPattern: raw`^<button\b`,
      contentSubstring: "<BUTTON",
    });
  });

  test.each([
    ["button", "", "Bash: echo button", "no-content-match"],
    ["*bad,?worse", "", "Write: a <<< *bad", "no-content-match"],
    ["*bad,button", "", "Write: a <<< button", undefined],
    ["button", "*bad", "Write: a <<< button *bad", undefined],
    ["button", "*bad,import", "Write: a <<< import button", "negative-excludes"],
    ["", "import", "Write: a <<< import", undefined],
  ])("%j unless %j on %j: %s", (positive, negative, event, reason) => {
    expect(verdictOf(gate(positive, negative), event).reason).toBe(reason);
  });
});

describe("after a tool", () => {
  test.each([
    ["trigger_posttool_content: ^FAIL", 'Bash: t >>> {"stdout":"ok\\nFAIL a"}', undefined],
    ["trigger_posttool_content: '\"ok\":false'", 'Bash: t >>> {"ok":false}', undefined],
    [
      "trigger_posttool_content: fail\ntrigger_posttool_content_not: flaky",
      "Bash: t >>> flaky fail",
      "negative-excludes",
    ],
    ["trigger_pretool: Bash:jest\ntrigger_posttool_content: fail", "Bash: ls >>> fail", "no-pretool-match"],
    ["trigger_posttool_exit: nonzero", 'Bash: t >>> {"exitCode":"2"}', undefined],
    ["trigger_posttool_exit: zero", 'Bash: t >>> {"exit_code":2}', "no-exit-match"],
    ["trigger_posttool_exit: zero", "Bash: t >>> no code", "no-exit-match"],
    ["trigger_posttool_exit: often", 'Bash: t >>> {"exit_code":0}', "no-exit-match"],
    ["trigger_posttool_exit: 137", { ...payloadOf("Bash: t >>> x"), exit_code: 137 }, undefined],
  ])("%j on %j: %s", (fields, event, reason) => {
    expect(verdictOf(after(fields), event).reason).toBe(reason);
  });
});

describe("word boundaries", () => {
  test.each([
    [raw`\b(배포)\b`, "배포해줘", true],
    [raw`\b(배포)\b`, "배포해줘".normalize("NFD"), true],
    [raw`\b배포\b`.normalize("NFD"), "지금 배포", true],
    [raw`\b迁移\b`, "先运行数据库迁移吧", true],
    [raw`\blint\b`, "重跑lint后提交", true],
    [raw`\bcafé\b`, "au CAFÉ demain", true],
    [raw`\bcafé\b`, "cafe\u0301.", true],
    [raw`\bcafé\b`, "deux cafés", false],
    [raw`\bcaf\b`, "café", false],
    [raw`\bmigra\w*\b`, "la migración", true],
    [raw`\bрелиз\b`, "РЕЛИЗ завтра", true],
    [raw`\bрелиз\b`, "пререлизный", false],
    [raw`\b(<button)\b`, "add a <button>", true],
    [raw`\bgpl\b`, "lgpl_3", false],
    [raw`^\p{Lu}+$`, "ÉTÉ", true],
  ])("%s on %j: %s", (pattern, prompt, expected) => {
    expect(fires(onPrompt(pattern), prompt)).toBe(expected);
  });
});

describe("reasons", () => {
  test.each([
    [onPrompt("x", "disabled: true"), "Bash: x", "events-exclude"],
    [onPrompt("x", "disabled: true\nexpires: 2001-01-01"), "x", "disabled"],
    [onPrompt("x", "expires: 2001-01-01"), "x", "expired"],
    [onPrompt("x", "expires: 01/02/2001"), "x", undefined],
    [onPrompt("(x"), "(x", "no-prompt-match"],
    [onPrompt("fix", "exclude_prompt: typo"), "fix the typo", "exclude-matched"],
    [onPrompt("fix", "exclude_preset: git-ops"), "fix it, then Git  rebase", "exclude-matched"],
    [onPrompt("fix", "exclude_preset: ci-monitor"), "fix what --log-failed shows", "exclude-matched"],
    [onPrompt("fix", "exclude_preset: review-comment-handling"), "fix what copilot[bot] said", "exclude-matched"],
    [onPrompt("fix", "exclude_preset: git-ops,nothing"), "fix git pushy", undefined],
    [onPrompt("deploy", "trigger_negative: staging"), "deploy to staging", "negative-excludes"],
    [onCall("Bash:deploy", "trigger_negative: staging"), "Bash: deploy staging", "negative-excludes"],
    [onCall("Bash:deploy", "exclude_prompt: staging"), "Bash: deploy staging", undefined],
    ["events: PreToolUse", "Bash: x", "no-pretool-match"],
    ["events: PostToolUse", "Bash: x >>> y", undefined],
    ["events: SessionStart", "SessionStart:", "no-session-trigger"],
    ["events: SessionStart\ntrigger_session: true", "SessionStart: compact", undefined],
    ["events: Stop", "Stop: done", undefined],
    ["events: Stop\ntrigger_negative: done", "Stop: done", "negative-excludes"],
    ["events: Stop\ntrigger_stop_response: should work", "Stop: done", "no-stop-response-match"],
  ])("%j on %j: %s", (fields, event, reason) => {
    expect(verdictOf(fields, event).reason).toBe(reason);
  });

  test("a prompt match names its alternative and its text", () => {
    const { matched } = verdictOf(onPrompt(raw`cut a (release|tag)\b`), "Cut a TAG now");
    expect(matched).toEqual({ promptToken: "TAG", promptSubstring: "Cut a TAG" });
  });

  test("expiry follows the clock, not the time of compiling", () => {
    let today = "2027-01-30T23:59:00Z";
    const matcher = createMatcher([memoryOf(onPrompt("x", "expires: 2027-01-31"))], { now: () => new Date(today) });
    expect(matcher.match(payloadOf("x"))).toHaveLength(1);
    today = "2027-01-31T00:01:00Z";
    expect(matcher.match(payloadOf("x"))).toEqual([]);
  });
});

describe("enforcement", () => {
  const block = (more = "") => onCall("Bash:rm -rf", `enforce: block\n${more}`);

  test.each([
    [block(), "Bash: rm -rf a", "block"],
    [block("domain: ops"), "Bash: rm -rf a", "advise"],
    [block("enforce_classifier: symbol-shape"), "Bash: rm -rf a", "advise"],
    [block("telemetry: false"), "Bash: rm -rf a", "block"],
    [block(), 'Bash: rm -rf a # synapsys:override=rule reason="the user asked for it"', "advise"],
    [block(), 'Bash: rm -rf a # synapsys:override=rule reason="because"', "block"],
    [block(), 'Bash: rm -rf a # synapsys:override=rule-2 reason="the user asked for it"', "block"],
    [onPrompt("rm", "enforce: block"), "rm it", "advise"],
  ])("%j on %j: %s", (fields, event, enforce) => {
    expect(verdictOf(fields, event).enforce).toBe(enforce);
  });
});

describe("nothing stalls or throws", () => {
  const run = (fields: string[], event: string | object) => {
    const diagnostics: unknown[] = [];
    const memories = fields.map((text, i) => memoryOf(text, `m${i}`));
    const matcher = createMatcher(memories, { onDiagnostic: (found) => diagnostics.push(found) });
    return { names: matcher.match(payloadOf(event)).map(({ name }) => name), diagnostics };
  };
  const letters = `${"a".repeat(40)}!`;

  test.each([
    "(a+)+$",
    "(a|a)*b$",
    raw`(\w+\s?)+$`,
    raw`(a*)*\1b`,
    "(?=(a+)+b)",
    "(a?){30}a{30}b",
    `${"a*".repeat(14)}b`,
  ])("%s is cut short, and the other memories still fire", (pattern) => {
    expect(run([onPrompt(pattern), onPrompt("aaa!")], letters)).toEqual({
      names: ["m1"],
      diagnostics: [expect.objectContaining({ file: "m0.md", code: "pattern_timeout" })],
    });
  });

  test("a thousand runaway patterns share one limit", () => {
    const { names, diagnostics } = run([...Array(1000).fill(onPrompt("(a+)+$")), onPrompt("aaa!")], letters);
    expect(names).toEqual(["m1000"]);
    expect(diagnostics).toHaveLength(1000);
  });

  test("explain says that a pattern ran out of time", () => {
    expect(verdictOf(onPrompt("(a+)+$"), letters).reason).toBe("pattern-timeout");
  });

  test("a 5 MB write is searched to its end", () => {
    const fields = onCall(raw`Write:.*\.tsx`, raw`trigger_pretool_content: .*<button\b`);
    const write = call("Write", { file_path: "a.tsx", content: `${"x".repeat(5e6)}<button>` });
    expect(run([fields], write)).toEqual({ names: ["m0"], diagnostics: [] });
  });

  test("odd payloads match nothing", () => {
    const circular: Record<string, unknown> = {};
    circular.self = circular;
    const deep = JSON.parse(`${"[".repeat(20_000)}${"]".repeat(20_000)}`);
    const fields = [onCall('*:"key":'), onPrompt("undefined|null|5"), after("trigger_posttool_content: undefined")];
    const inputs = [undefined, null, 5, circular, deep, { command: 5, edits: [null] }];
    const calls = inputs.flatMap((input) => [call("MultiEdit", input), call("apply_patch", input)]);
    const others = [null, {}, { hook_event_name: "Later" }, { hook_event_name: "UserPromptSubmit", prompt: 5 }];
    for (const payload of [...calls, ...others, { hook_event_name: "PostToolUse", tool_response: deep }]) {
      expect(run(fields, payload as object).names).toEqual([]);
    }
  });

  test("what is not a memory is refused", () => {
    expect(() => createMatcher([{ name: "x" } as never])).toThrow(
      expect.objectContaining({ code: "invalid_argument" }),
    );
  });
});

test.each([
  ["Bash: rm -r a && echo done", true],
  ["Bash: cd a && echo rm -r a", false],
  ["Bash: cd a && rm -i b", false],
  ["Bash: rm -i b; rm -r c; ls", true],
  ["Bash: ls; rm -i b; rm -r c", true],
  ["Bash: cd /tmp/a && rm -r b", false],
  ["Bash: cd a && bash -c 'rm -i b'", false],
  ["Bash: bash -c 'cd a && sudo rm -i b'", false],
  ["Bash: bash -c 'rm -r a && echo done'", true],
])("an exclusion that fits one command excuses only that command: %s", (event, expected) => {
  const exclusions = "exclude_pretool: Bash:^echo,Bash:^rm -i,Bash:/tmp/";
  expect(fires(onCall(raw`Bash:\brm\s`, exclusions), event)).toBe(expected);
});

test.each([
  ["/repo/main.go", true],
  ["/repo/vendor/a.go", false],
  ["vendor/a.go", false],
])("a lookahead keeps out a folder at the top of the project: %s", (file_path, expected) => {
  const event = call("Write", { file_path }, { cwd: "/repo" });
  expect(fires(onCall(raw`Write:^(?!.*/vendor/).*\.go$`), event)).toBe(expected);
});
