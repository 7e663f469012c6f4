import { parseMemory } from "@mem/core";
import { createTriggerMemory, parseTriggerMemory, toTriggerMemory } from "@mem/triggers";
import { formatTriggerMemory } from "@mem/triggers/internal";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fileOf, memoryOf, parse, SEEDED } from "./support.js";

const raw = String.raw;

describe("values are read as their author meant", () => {
  test.each([
    [raw`\b(a|b)\b`, raw`\b(a|b)\b`],
    ["severity: high", "severity: high"],
    ["[ab]x", "[ab]x"],
    ["@team|{x}", "@team|{x}"],
    [raw`#ops-\d+|issue #\d+`, raw`#ops-\d+|issue #\d+`],
    [raw`\bdeploy\b  # only the verb`, raw`\bdeploy\b`],
    ["(a # b|c)", "(a # b|c)"],
    ['"a # b" # quoted', "a # b"],
    [raw`"\bword\b"`, raw`\bword\b`],
    [raw`"\\bword\\b"`, raw`\bword\b`],
    [raw`"C:\\Users"`, raw`C:\\Users`],
    ["'don''t'", "don't"],
    ["|\n  \\bdeploy\\b", raw`\bdeploy\b`],
    ["|-\n  \\b(deploy|\n  rollback)\\b", raw`\b(deploy|rollback)\b`],
    ["|\n  deploy\n  rollback", "deploy|rollback"],
    [">\n  cut a\n  release", "cut a release"],
    ["\n  - deploy\n  - rollback", "deploy|rollback"],
    ["|", undefined],
  ])("trigger_prompt: %j", (typed, meant) => {
    expect(parse(`trigger_prompt: ${typed}\ninject: full`)).toMatchObject({
      memory: { inject: "full" },
      diagnostics: [],
    });
    expect(memoryOf(`trigger_prompt: ${typed}`).triggerPrompt).toBe(meant);
  });

  test.each([
    ["[0-9]", ["[0-9]"]],
    ["[0-9],a{1,3},[(],last", ["[0-9]", "a{1,3}", "[(]", "last"]],
    ["[a-z]+_id[0-9]", ["[a-z]+_id[0-9]"]],
    ["[^a-z],[A-Za-z0-9_]", ["[^a-z]", "[A-Za-z0-9_]"]],
    [`['"]`, [`['"]`]],
    ["[a,b]", ["[a,b]"]],
    [raw`a\,b, (c,d)`, [raw`a\,b`, "(c,d)"]],
    ["(open,closed", ["(open", "closed"]],
    ["[TODO]", ["TODO"]],
    ["[^FAIL]", ["^FAIL"]],
    [raw`[^\x00-\x7f]`, [raw`[^\x00-\x7f]`]],
    [raw`[\b429\b, "a, b", 'c']`, [raw`\b429\b`, "a, b", "c"]],
    ["[\n  first,\n  second\n]", ["first", "second"]],
    ['"first,second"', ["first", "second"]],
    ["[first, second] # why", ["first", "second"]],
    ["[]", []],
    [`['"]use client['"]`, [`['"]use client['"]`]],
    [`["']a["'], ["']b["']`, [`["']a["']`, `["']b["']`]],
    ["# noqa,# type: ignore", ["# noqa", "# type: ignore"]],
    ["eslint-disable, # noqa", ["eslint-disable", "# noqa"]],
    ["\n- a, b\n- c", ["a, b", "c"]],
    ["# why\n  - a\n  # and\n\n\t- b # too", ["a", "b"]],
    [`\n  - from "x"\n  - '-- ok'`, ['from "x"', "-- ok"]],
  ])("trigger_pretool_content: %j", (typed, meant) => {
    expect(memoryOf(`trigger_pretool_content: ${typed}\ninject: full`)).toMatchObject({
      triggerPretoolContent: meant,
      inject: "full",
    });
  });

  test("keys, booleans, choices and dates in other spellings", () => {
    const fields = "Disabled: True #for now\nTrigger-Session: yes\nEvents: Stop, PreToolUse\nfireMode: Always";
    expect(parse(`${fields}\nexpires: 31 Jan 2027 9:30`)).toMatchObject({
      memory: {
        disabled: true,
        triggerSession: true,
        events: ["Stop", "PreToolUse"],
        fireMode: "always",
        expires: "2027-01-31T09:30Z",
      },
      diagnostics: [],
    });
  });

  test("an event in another letter case is read as meant", () => {
    expect(parse("events: Stop, pretooluse")).toMatchObject({
      memory: { events: ["Stop", "PreToolUse"] },
      diagnostics: [],
    });
  });

  test("nested keys count, but never over an outer key", () => {
    const memory = memoryOf(
      "name: outer\nmetadata:\n  name: inner\n  type: feedback\n  trigger_pretool:\n    - Bash:x",
    );
    expect(memory).toMatchObject({ name: "outer", triggerPretool: ["Bash:x"], fields: { type: "feedback" } });
  });

  test("wrapped values", () => {
    const memory = memoryOf("description: Use # for\n  comments\ntrigger_pretool: Bash:a,\n  Edit:b");
    expect(memory).toMatchObject({ description: "Use # for comments", triggerPretool: ["Bash:a", "Edit:b"] });
  });

  test.each([
    ["a BOM", (text) => `\uFEFF${text}`],
    ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
    ["a blank first line", (text) => `\n${text}`],
    ["spaces after the fences", (text) => text.replaceAll("---", "--- ")],
  ])("a file with %s reads like the clean one", (_, change) => {
    const text = fileOf("events: Stop\ntrigger_pretool:\n  - Bash:x", "One.\n\nTwo.");
    expect(parseTriggerMemory(change(text), { path: "a.md" })).toEqual(parseTriggerMemory(text, { path: "a.md" }));
  });
});

describe("diagnostics", () => {
  test.each([
    ["trigger_pretool_content: ok,*bad", "invalid_pattern", 'invalid trigger_pretool_content regex "*bad"'],
    [`trigger_prompt: ${"a".repeat(10_001)}`, "invalid_pattern", "limit of 10000"],
    ["events: PreTool", "invalid_field", "PreToolUse"],
    ["disabled: maybe", "invalid_field", "true or false"],
    ["expires: 01/02/2027", "invalid_field", "never expires"],
    ["fire_cadence: 0", "invalid_field", "from 1"],
    ["trigger_promt: x", "unknown_field", "trigger_promt"],
    ["cortex_query: x", "unsupported_field", "cortex_query"],
    ["domain: git\nenforce: block", "unsupported_field", "only advises"],
    ["just words", "invalid_front_matter", "skipped"],
  ])("case %#", (fields, code, words) => {
    expect(parse(fields).diagnostics).toEqual([
      { file: "rule.md", line: 2, code, message: expect.stringContaining(words) },
    ]);
  });

  test("a repeated key is named, and the last wins", () => {
    expect(parse("inject: summary\ninject: full")).toMatchObject({
      memory: { inject: "full" },
      diagnostics: [{ code: "duplicate_field", line: 3 }],
    });
  });

  test.each(["Just prose.", "---\nname: open", "---js\nthrow 1\n---", ""])("%j gives no memory", (text) => {
    expect(parseTriggerMemory(text, { path: "a.md" })).toEqual({
      diagnostics: [expect.objectContaining({ code: "invalid_front_matter", line: 1 })],
    });
  });

  // A quadratic reader takes minutes on a megabyte, far past the time that a test has.
  test.each([
    ...["[", "(", "\\", "<", " "].map((piece) => [piece, ["invalid_pattern", "invalid_pattern", "invalid_field"]]),
    ['",', [undefined, "invalid_pattern", "invalid_field"]],
    [" #", [undefined, undefined, "invalid_field"]],
  ])("a megabyte of %j is judged in its own field, and the next field is still read", (piece, codes) => {
    const value = `x${piece.repeat(1_000_000 / piece.length)}x`;
    for (const [i, field] of ["trigger_pretool_content", "trigger_prompt", "expires"].entries())
      expect(parse(`${field}: ${value}\nevents: UserPromptSubmit\ndescription: Next`)).toMatchObject({
        memory: { description: "Next" },
        diagnostics: codes[i] ? [{ code: codes[i], line: 2 }] : [],
      });
  });
});

describe("a *.memory.md file", () => {
  const convert = (fields: string, folder = "redflag") => {
    const path = `memories/${folder}/no-force.memory.md`;
    return toTriggerMemory(parseMemory(fileOf(`title: Never force\n${fields}`), { path }).memory as never);
  };

  test("converts to the same rule, with its events implied", () => {
    expect(
      convert('trigger_prompt: "\\bforce\\b"\ntrigger_pretool:\n  - Bash: git push\npinned: true').memory,
    ).toMatchObject({
      name: "no-force",
      title: "Never force",
      store: "memories",
      inject: "full",
      events: ["UserPromptSubmit", "PreToolUse"],
      triggerPrompt: raw`\bforce\b`,
      triggerPretool: ["Bash: git push"],
    });
  });

  test("gives no rule when it is archived or has no triggers", () => {
    expect(convert("trigger_prompt: force", "archived")).toEqual({ diagnostics: [] });
    expect(convert("pinned: true")).toEqual({ diagnostics: [] });
  });
});

describe("writing", () => {
  const readBack = (memory) => parseTriggerMemory(formatTriggerMemory(memory), { path: memory.path }).memory;
  const pieces = [..."ab1 ,:#-|\"'[](){}\\\n\t*>é", raw`\b`, raw`\\`, "---", " # ", "''"];
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(""));

  test("commas, line breaks, hashes and enforcement survive", () => {
    const memory = createTriggerMemory({
      name: "rule",
      description: "One, two\nthree: 4",
      events: ["PreToolUse"],
      triggerPrompt: "\\ba\nb",
      triggerPretool: ["Bash:cut -d,", 'mcp__chat:"channel":"general"'],
      triggerPretoolContent: ["[0-9]"],
      enforce: "block",
      sourceHash: "sha256:ab12",
      examplesFire: ["Write: a.ts <<< one,\ntwo"],
      fields: { domain: "git", cite_signals: ["a", "b"] },
      body: "See [[other]].\n\n---\n\nMore.",
    });
    expect(readBack(memory)).toEqual(memory);
  });

  test("plain values are written plainly", () => {
    const written = formatTriggerMemory({
      name: "a",
      events: ["Stop"],
      triggerPretool: [raw`Bash:\bx`, "Edit:y"],
      body: "B",
    });
    expect(written).toBe(
      "---\nname: a\ndescription:\nevents: Stop\ntrigger_pretool: Bash:\\bx,Edit:y\ninject: summary\n---\n\nB\n",
    );
  });

  test("what cannot be written is refused, not changed", () => {
    expect(() => formatTriggerMemory({ name: "a", triggerPrompt: "a\\\nb" })).toThrow("cannot be written");
  });

  test("any text reads back equal", () => {
    const list = fc.array(text, { maxLength: 3 });
    const record = {
      description: text,
      triggerPrompt: text,
      triggerPretool: list,
      triggerPretoolContent: list,
      examplesFire: list,
    };
    fc.assert(
      fc.property(fc.record(record), (fields) => {
        const memory = createTriggerMemory({ name: "rule", ...fields });
        // A pattern with a real line break has no spelling if a backslash comes just before it, or last.
        const patterns = [fields.triggerPrompt, ...fields.triggerPretool, ...fields.triggerPretoolContent];
        fc.pre(!patterns.some((pattern) => /\\\n|\n.*\\$/s.test(pattern)));
        expect(readBack(memory)).toEqual(memory);
      }),
      SEEDED,
    );
  });

  test("any front matter gives a memory or a diagnostic that we chose", () => {
    const line = fc.tuple(
      fc.constantFrom("", "  - ", "events:", "trigger_prompt: ", " exclude_pretool: ", "expires: "),
      text,
    );
    fc.assert(
      fc.property(fc.array(line), (lines) => {
        const { diagnostics } = parse(lines.map((parts) => parts.join("")).join("\n"));
        expect(diagnostics.map(({ code }) => code)).not.toContain("unreadable_file");
      }),
      SEEDED,
    );
  });
});
