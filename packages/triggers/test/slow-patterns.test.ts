import { randomBytes } from "node:crypto";
import { createMatcher, createTriggerMemory, planDelivery } from "@mem/triggers";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { call, SEEDED } from "./support.js";

const raw = String.raw;
const blockOn = (pattern: string) =>
  createTriggerMemory({
    name: "no-keys",
    events: ["PreToolUse"],
    enforce: "block",
    triggerPretool: ["Write"],
    triggerPretoolContent: [pattern],
  });
const write = (content: string) => call("Write", { file_path: "a.ts", content });
const BASE64 = randomBytes(150_000).toString("base64url").replaceAll("-", "a");

/** The package as it is where `node:vm` cannot be had, as in a Worker. */
async function withoutVm() {
  const real = process.getBuiltinModule;
  vi.spyOn(process, "getBuiltinModule").mockImplementation((name) => (name === "node:vm" ? undefined : real(name)));
  vi.resetModules();
  return (await import("@mem/triggers")).createMatcher;
}
afterEach(() => vi.restoreAllMocks());

describe.each([
  ["with a time limit", async () => createMatcher],
  ["without one", withoutVm],
])("%s", (_, load) => {
  test("a key after a long run of Base64 is denied, and the run alone is not", async () => {
    const matcher = (await load())([blockOn(raw`\w+_KEY\s*=`)]);
    const [match] = matcher.match(write(`${BASE64}\nAPI_KEY = 1`));
    expect(match).toMatchObject({ enforce: "block", matched: { contentSubstring: "API_KEY = 1" } });
    expect(matcher.match(write(`${BASE64}\nuse(API_KEY)`))).toEqual([]);
  });
});

test("a block that no search can answer denies the call, and says why", () => {
  const matches = createMatcher([blockOn(raw`(a*)*\1b`)]).match(write(`${"a".repeat(40)}!`));
  expect(planDelivery({ matches }).block?.reason).toContain("It could not be checked: the pattern");
});

test("slow advice cannot use up a block's time", () => {
  const advice = Array.from({ length: 20 }, () => ({ ...blockOn("(a+)+$"), enforce: "advise" as const }));
  const matches = createMatcher([...advice, blockOn(raw`(\w+\s?)+!`)]).match(write(`${"a".repeat(40)}!`));
  expect(matches).toMatchObject([{ enforce: "block", matched: { contentPattern: raw`(\w+\s?)+!` } }]);
});

test("the linear search agrees with JavaScript's own", async () => {
  const create = await withoutVm();
  const { pattern } = fc.letrec<{ pattern: string; atom: string }>((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      { weight: 4, arbitrary: fc.constantFrom(...raw`a b B é . \s \w \W [^a] \n \b \B ^ $ |`.split(" ")) },
      fc
        .tuple(fc.constantFrom("(", "(?=", "(?!", "(?<=", "(?<!"), tie("pattern"))
        .map(([open, inner]) => `${open}${inner})`),
    ),
    pattern: fc
      .array(fc.tuple(tie("atom"), fc.constantFrom("", "", "", "*", "+", "?", "{2}", "{1,3}?", "{2,}")), {
        minLength: 1,
        maxLength: 4,
      })
      .map((parts) => parts.flat().join("")),
  }));
  const text = fc.string({ unit: fc.constantFrom(..."aabBÉ -\n"), maxLength: 8 });
  const answers = new Set<boolean>();
  fc.assert(
    fc.property(pattern, text, (source, content) => {
      const fires = (matcherOf, tail: string) =>
        matcherOf([blockOn(`(?:${source})${tail}`)]).match(write(content)).length > 0;
      const expected = fires(createMatcher, "");
      answers.add(expected);
      // The loop can match nothing, but makes the pattern's cost unbounded.
      expect(fires(create, "(?:zz)*")).toBe(expected);
    }),
    { ...SEEDED, numRuns: 1500 },
  );
  expect(answers.size).toBe(2);
});
