import { createMatcher, createTriggerMemory, restoreMatcher, serializeMatcher } from "@mem/triggers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { call, memoryOf, payloadOf, SEEDED } from "./support.js";

const raw = String.raw;
const WORDS = ["git", "push", "ab", "deployment", "é", "Σς", "배포", "ſK", "/src/", "-C", '"command":', "a{", "}", "]"];
const SYNTAX = raw`. \s \s+ \w* \b \B ^ $ [ab] [^a] [\]a] [] \x61 \u00e9 \n \. \\ \1 \cJ \k \x6 \p{L} " | |`.split(" ");
const NOISE = [
  " ",
  "  ",
  "\n",
  "\\",
  '"',
  "'",
  ";",
  "|",
  "$(",
  ")",
  "sudo ",
  "echo ",
  "bash -c ",
  "E\u0301",
  "σΣ",
  "a",
  "b",
];

const joined = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(""));

const { pattern } = fc.letrec<{ pattern: string; atom: string }>((tie) => ({
  atom: fc.oneof(
    { maxDepth: 2 },
    { weight: 6, arbitrary: fc.constantFrom(...WORDS, " ") },
    { weight: 3, arbitrary: fc.constantFrom(...SYNTAX) },
    {
      weight: 2,
      arbitrary: fc
        .tuple(fc.constantFrom("(", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?<n>"), tie("pattern"))
        .map(([open, inner]) => `${open}${inner})`),
    },
  ),
  pattern: joined(
    fc
      .tuple(tie("atom"), fc.constantFrom(...Array(12).fill(""), "?", "*", "+", "{0}", "{2}", "{0,2}?"))
      .map((parts) => parts.join("")),
    3,
  ),
}));

const text = joined(fc.constantFrom(...WORDS, ...WORDS.map((word) => word.toUpperCase()), ...NOISE), 24);
const patterns = fc.array(pattern, { maxLength: 2 });
const memory = fc
  .record({
    triggerPrompt: pattern,
    triggerStopResponse: fc.option(pattern, { nil: undefined }),
    triggerPretool: fc.array(
      fc.tuple(fc.constantFrom("Bash", "Write", "*"), pattern).map((parts) => parts.join(":")),
      { maxLength: 2 },
    ),
    triggerPretoolContent: patterns,
    triggerPosttoolContent: patterns,
    enforce: fc.constantFrom("advise" as const, "block" as const),
  })
  .map((fields) =>
    createTriggerMemory({ name: "m", events: ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"], ...fields }),
  );

const payloadsOf = (a: string, b: string) => [
  { hook_event_name: "UserPromptSubmit", prompt: a },
  { hook_event_name: "Stop", last_assistant_message: b },
  ...["PreToolUse", "PostToolUse"].flatMap((hook_event_name) =>
    [call("Bash", { command: a }), call("Write", { file_path: a, content: b }), call("mcp__x", { a, b })].map(
      (payload) => ({ ...payload, hook_event_name, cwd: "/src", tool_response: { stdout: b } }),
    ),
  ),
];

test("the literal filter never changes a result, in memory or restored from bytes", () => {
  let fired = 0;
  fc.assert(
    fc.property(
      fc.array(memory, { minLength: 4, maxLength: 8 }),
      fc.array(fc.tuple(text, text), { minLength: 4, maxLength: 4 }),
      (memories, texts) => {
        const named = memories.map((own, i) => ({ ...own, name: `m${i}` }));
        const matcher = createMatcher(named);
        const restored = restoreMatcher(serializeMatcher(named));
        for (const payload of texts.flatMap(([a, b]) => payloadsOf(a, b))) {
          // `explain` runs every memory's patterns, with no filter.
          const expected = matcher.explain(payload).flatMap((verdict) => (verdict.fired ? verdict.name : []));
          fired += expected.length;
          expect(matcher.match(payload).map(({ name }) => name)).toEqual(expected);
          expect(restored?.match(payload).map(({ name }) => name)).toEqual(expected);
        }
      },
    ),
    { ...SEEDED, numRuns: 150 },
  );
  expect(fired).toBeGreaterThan(1000);
});

const MEMORIES = ["deploy", "rollback"].map((word) =>
  memoryOf(`events: UserPromptSubmit\ntrigger_prompt: ${word}`, word, `${word} 배포`),
);

test("restored bytes give whole memories, wherever they lie in a buffer", () => {
  const shifted = Buffer.concat([Buffer.from("x"), serializeMatcher(MEMORIES)]).subarray(1);
  expect(restoreMatcher(shifted)?.match(payloadOf("rollback"))[0].memory).toEqual(MEMORIES[1]);
  expect(restoreMatcher(serializeMatcher([]))?.match(payloadOf("rollback"))).toEqual([]);
});

test("a memory is decoded only when its literal occurs", () => {
  const bytes = Buffer.from(serializeMatcher(MEMORIES));
  bytes.write("!", bytes.indexOf('{"name":"deploy"'));
  const matcher = restoreMatcher(bytes);
  expect(matcher?.match(payloadOf("rollback"))).toHaveLength(1);
  expect(() => matcher?.match(payloadOf("deploy"))).toThrow(expect.objectContaining({ code: "damaged_cache" }));
});

test("bytes that are cut off or foreign are refused", () => {
  const bytes = serializeMatcher(MEMORIES);
  for (const bad of [bytes.subarray(0, -1), bytes.subarray(0, 40), bytes.with(0, 0), new Uint8Array()]) {
    expect(restoreMatcher(bad)).toBeUndefined();
  }
});
