import { readWhen } from "@mem/core/internal";
import { deriveWhen, splitRules } from "@mem/triggers/internal/rules";
import fc from "fast-check";
import { expect, it } from "vitest";

const FILE = `---
globs: *.ts
---
# Shop
The shop sells bicycles.
@docs/more.md
<!-- Never read
this. -->

## Style
- Never log a card number,
  even in tests.
- \`src/cart/\`: the basket

Avoid:
- \`eval()\`

| Task | Command |
| --- | --- |
| Lint | \`make lint\` |

Check types:
\`\`\`sh
tsc --noEmit
\`\`\`

## Commands
\`\`\`sh
# Serve
make serve

## Later
Keep commits small.
`;

it("splits a file into its rules, and leaves out what describes or points", () => {
  expect(splitRules(FILE)).toMatchObject([
    { from: 11, to: 12, text: "Never log a card number, even in tests.", headings: ["Shop", "Style"] },
    { from: 16, to: 16, text: "`eval()`", lead: "Avoid:" },
    { from: 20, text: "Lint — `make lint`", lead: "" },
    { from: 22, to: 24, text: "Check types:", code: "tsc --noEmit" },
    { from: 29, to: 30, text: "Serve: `make serve`." },
    { from: 33, text: "Keep commits small.", headings: ["Shop", "Later"] },
  ]);
});

it.each([
  [{ text: "`eval()`", lead: "Never:", scope: ["web/**"] }, [{ edits: ["web/**"], containing: ["eval("] }]],
  [{ text: "Never edit `gen/api.ts`", scope: ["web/**"] }, [{ edits: ["web/gen/api.ts"] }]],
  [{ text: "Never edit `gen/`", scope: ["web/**/*.ts"] }, [{ edits: ["web/**/gen/**/*.ts"] }]],
  [{ text: "Never edit `schema.sql`", scope: ["*.ts"] }, undefined],
  [{ text: "Run `make lint`", headings: ["Before committing"] }, [{ runs: ["git commit"] }]],
  [
    { text: "Read the clock", code: "// Bad\nlog.info(Date.now())\n// Good\nlog.info(clock())", scope: ["*.ts"] },
    [{ edits: ["*.ts"], containing: ["Date.now("] }],
  ],
  [{ text: "Keep the subject short", headings: ["Commits"] }, [{ runs: ["git commit"] }]],
  [{ text: "Use `Money` for amounts" }, undefined],
  [{ text: "See `docs/cart.md`, which you must read" }, undefined],
  [{ text: "`go test -v ./...` runs the tests" }, undefined],
])("derives from %j", (rule, when) => {
  expect(deriveWhen(rule)?.when).toEqual(when);
});

it.each([
  ["Never run `make wipe`", true],
  ["Never run `make wipe` unless asked", false],
  ["Never use `eval()`", false],
  ["Run the linter before committing", false],
])("suggests a block for %s: %s", (text, suggestsBlock) => {
  expect(deriveWhen({ text })).toMatchObject({ suggestsBlock });
});

it("gives any text rules within its lines, and each a when that can be saved", () => {
  const pieces =
    "Never |use |edit |before |unless |`|git push|--force|`a/b.ts`|`rm -rf *`|../|\n|\n- |\n```sh\n|\n# |<!--|:|(";
  const piece = fc.oneof(fc.constantFrom(...pieces.split("|")), fc.string({ maxLength: 6 }));
  const scope = fc.array(fc.constantFrom("web/**", "*.ts", "{a,b}/*.md", "[id]/("), { maxLength: 2 });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), scope, (parts, scope) => {
      const markdown = parts.join("");
      for (const rule of splitRules(markdown)) {
        expect(rule.from >= 1 && rule.from <= rule.to && rule.to - rule.from <= 10).toBe(true);
        expect(rule.to).toBeLessThanOrEqual(markdown.split("\n").length);
        const derived = deriveWhen({ ...rule, scope });
        if (derived) readWhen(derived.when);
      }
    }),
    { seed: 16, numRuns: 500 },
  );
});

it.each([
  "`",
  "```sh\n",
  "```sh\n\n## a\n",
  "- Never ",
  "<!--",
  " ",
  "| a ",
  "(",
  "no or ",
  "a:\n\n",
  "[",
  "- a\n",
  "a",
])("a rule file of the largest size, full of %j, still gives its first rule", (piece) => {
  // A quadratic reader takes minutes here, past the time that a test has.
  const text = `- Never run \`terraform destroy\`.\n\n# More\n\nNever ${piece.repeat(499_000 / piece.length)}`;
  const derived = splitRules(text)
    .slice(0, 20)
    .map((rule) => deriveWhen(rule));
  expect(JSON.stringify(derived[0])).toContain('"runs":["terraform destroy"]');
});
