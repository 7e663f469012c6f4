import {
  createMatcher,
  createTriggerMemory,
  parseTriggerMemory,
  restoreMatcher,
  serializeMatcher,
} from "@mem/triggers";
import { parseExample } from "@mem/triggers/checks";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { SEEDED } from "./support.js";

function fires(when, event, options = {}) {
  const memories = [createTriggerMemory({ name: "m", when })];
  const payload = typeof event === "string" ? parseExample(event) : event;
  const [verdict] = createMatcher(memories, options).explain(payload);
  // `explain` tries every memory, and `match` only those that its filter lets through.
  expect(restoreMatcher(serializeMatcher(memories), options).match(payload)).toHaveLength(Number(verdict.fired));
  return verdict.fired;
}

const CASES: [when: object, fire: string[], silent: string[]][] = [
  [
    { runs: ["git push -f"] },
    [
      "git push -f",
      "git push origin main -f",
      "git -C api push -fu origin",
      "cd a && sudo git push -f",
      'bash -c "git push -f"',
      "if true; then timeout 9 git push '-f'; fi",
      "git push \\\n -f",
      "echo $(git push -f)",
      "sh <<EOF\ngit push -f\nEOF",
      "echo 'git push -f' | sh",
      "/usr/bin/git push -f",
    ],
    [
      "git push",
      "git push --follow-tags",
      "git stash push -f",
      'echo "git push -f"',
      'git commit -m "git push -f"',
      "git push; rm -f a",
      "cat <<EOF\ngit push -f\nEOF",
      "# git push -f",
      "git push -F",
    ],
  ],
  [{ runs: "git push --force" }, ["git push --force origin"], ["git push --force-with-lease"]],
  [
    { runs: ["rm -rf dist"] },
    ["rm -fr dist", "rm -r -f ./dist/", 'rm -rf a "dist"'],
    ["rm -r dist", "rm -rf distance"],
  ],
  [{ runs: ["pytest"] }, ["pytest -x", "CI=1 pytest"], ["uv run pytest", "cat pytest.ini"]],
  [{ runs: ["npm install"] }, ["npm --silent install zod"], ["pnpm install", "npm test"]],
  [{ runs: ["sudo"] }, ["sudo apt update"], ["apt update", "man sudo"]],
  [{ runs: ["./gradlew --tests Fast"] }, ["gradlew test --tests=Fast"], ["./gradlew test"]],
  [
    { runs: ["cargo update"], unless: ["--precise"] },
    ["cargo update", "cargo update --precise 1 && cargo update"],
    ["cargo update -p a --precise 1.2.0"],
  ],
  [{ runs: ["git commit"], unless: ["make lint"] }, ["git commit -m x"], ["make lint && git commit -m x"]],
  [
    { runs: ["git commit"], containing: ["Co-Authored-By:"] },
    ["git commit -m 'a\n\nCo-Authored-By: b'"],
    ["git commit -m 'co-authored-by: b'", "echo Co-Authored-By:"],
  ],
].map(([when, fire, silent]) => [when, fire.map((line) => `Bash: ${line}`), silent.map((line) => `Bash: ${line}`)]);

CASES.push(
  [
    { edits: ["src/**/*.ts"] },
    ["Edit: src/a.ts", "Write: src/a/b/c.ts", "Edit: ./lib/../src/a.ts", "Edit: src\\a.ts"],
    ["Read: src/a.ts", "Edit: src/a.tsx", "Edit: lib/src/a.ts", "Bash: cat src/a.ts"],
  ],
  [{ edits: ["LICENSE"] }, ["Edit: LICENSE", "Write: a/LICENSE"], ["Write: a.ts <<< LICENSE", "Edit: LICENSE.md"]],
  [{ edits: ["*.{ts,tsx}"] }, ["Edit: a/b.tsx"], ["Edit: a.js"]],
  [
    { edits: ["db/migrations", "app/[id]/"] },
    ["Write: db/migrations/1.sql", "Edit: app/[id]/page.tsx"],
    ["Write: db/migrations.md", "Edit: app/i/page.tsx"],
  ],
  [
    { edits: ["*.tsx"], containing: ["<div*onClick"], unless: ["role="] },
    ['Write: a.tsx <<< <div class="a" onClick={go}>', "Edit: a.tsx <<< <div>\n<div onClick>"],
    [
      "Write: a.tsx <<< <div>\n<a onClick>",
      "Write: a.tsx <<< <DIV onClick>",
      'Write: a.tsx <<< <div role="a" onClick>',
    ],
  ],
  [
    { asks: ["release notes"] },
    ["Notes for the RELEASES", "write a release note"],
    ["release it", "do not release", "Bash: release notes"],
  ],
  [{ asks: ["retry policy", "배포"] }, ["policies on retries", "배포해줘"], ["retrying policy"]],
  [
    { fails: ["EUNSUPPORTEDPROTOCOL"] },
    ["Bash: npm i >>> code EUNSUPPORTEDPROTOCOL", 'Bash: a >>> {"stderr":"EUNSUPPORTEDPROTOCOL"}'],
    ["Bash: echo EUNSUPPORTEDPROTOCOL", "Bash: a >>> ok"],
  ],
  [{ edits: ["*.py"], containing: ["\t"] }, ["Write: a.py <<< if a:\n\tb"], ["Write: a.py <<< if a:\n    b"]],
  [{ edits: ["*.sh"], containing: ["\r\n"] }, ["Write: a.sh <<< ls\r\npwd"], ["Write: a.sh <<< ls\npwd"]],
  [{ always: true }, ["SessionStart:"], ["hello", "Bash: ls"]],
  [[{ runs: ["a"], unless: ["--x"] }, { runs: ["b"] }], ["Bash: b --x", "Bash: a"], ["Bash: a --x"]],
);

describe.each(CASES)("%j", (when, fire, silent) => {
  test.each(fire)("fires on %j", (event) => expect(fires(when, event)).toBe(true));
  test.each(silent)("is silent on %j", (event) => expect(fires(when, event)).toBe(false));
});

test("a path is read from the project's root, wherever the shell stands", () => {
  const edit = (cwd, file_path) =>
    fires(
      { edits: ["db/*.sql"] },
      { hook_event_name: "PreToolUse", tool_name: "Edit", cwd, tool_input: { file_path } },
      { root: "/shop" },
    );
  expect([
    edit("/shop/web", "/shop/db/a.sql"),
    edit("/shop/db", "a.sql"),
    edit("/shop/web", "../db/a.sql"),
    edit("/link", "/link/db/a.sql"),
  ]).not.toContain(false);
  expect([edit("/shop/web", "db/a.sql"), edit("/shop", "/other/db/a.sql")]).not.toContain(true);
});

test("arguments count in any order and among any others", () => {
  const word = fc.stringMatching(/^(?:--)?[a-z]{1,8}$/);
  const words = fc.uniqueArray(word, { minLength: 2, maxLength: 6 });
  fc.assert(
    fc.property(
      words.chain((all) => fc.tuple(fc.constant(all), fc.shuffledSubarray(all, { minLength: all.length }))),
      ([all, shuffled]) => {
        const when = { runs: [`tool ${all.slice(1).join(" ")}`] };
        expect(fires(when, `Bash: tool ${shuffled.join(" ")}`)).toBe(true);
        expect(fires(when, `Bash: tool ${shuffled.filter((each) => each !== all[1]).join(" ")}`)).toBe(false);
      },
    ),
    SEEDED,
  );
});

test("`*` in a literal agrees with the regex that it stands for", () => {
  const text = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 12 });
  fc.assert(
    fc.property(
      text("ab*").filter((literal) => /[ab]/.test(literal)),
      text("ab\n"),
      (literal, content) => {
        const payload = { hook_event_name: "PreToolUse", tool_name: "Write", tool_input: { file_path: "a", content } };
        expect(fires({ edits: "a", containing: literal }, payload)).toBe(
          new RegExp(literal.replaceAll("*", ".*")).test(content),
        );
      },
    ),
    { ...SEEDED, numRuns: 500 },
  );
});

test.each(['{"runs": ["npm install"]}', "{runs: [npm install]}  # ours", "[{runs: 'npm install'}]"])(
  "a trigger file reads when: %s",
  (when) => {
    const { memory, diagnostics } = parseTriggerMemory(`---\nwhen: ${when}\n---\n`, { path: "a.md" });
    expect([createMatcher([memory]).match(parseExample("Bash: npm install")).length, diagnostics]).toEqual([1, []]);
  },
);

test.each([
  ["when:\n  runs: [npm install]", /Put a condition on its line/],
  ['when: {"run": ["npm"]}', /no key "run"/],
])("%j in a trigger file gets a message", (fields, message) => {
  expect(parseTriggerMemory(`---\n${fields}\n---\n`, { path: "a.md" }).diagnostics).toMatchObject([
    { line: 2, message: expect.stringMatching(message) },
  ]);
});
