import { parseYamlMap } from "@mem/core/internal/formats";
import fc from "fast-check";
import { expect, test } from "vitest";

const PIECES = [
  ..."a Use pnpm 1 0 07 1.5 1.50 1e3 1e+21 0x1f 2026-03-12 true True false null NULL NaN Infinity 한글 é 😀".split(" "),
  ...[
    " ",
    ":",
    ": ",
    " #",
    "#",
    ",",
    ", ",
    "[",
    "]",
    "{",
    '"',
    "'",
    "\\",
    "\\n",
    "-",
    "- ",
    "*",
    "&",
    "\t",
    "\u00a0",
    "\u3000",
  ],
];
const word = fc.constantFrom(...PIECES.slice(0, 21));
const text = fc.oneof(
  word,
  word,
  fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((all) => all.join("")),
);
const scalar = fc.oneof(
  text,
  text.map(JSON.stringify),
  text.map((inner) => `"${inner}"`),
);
const value = fc.oneof(
  scalar,
  scalar,
  fc.array(scalar, { maxLength: 3 }).map((items) => `[${items.join(", ")}]`),
);
const key = fc.constantFrom(
  "id",
  "ID",
  "title",
  "a-b",
  "a_b",
  "tags",
  "count",
  "True",
  "constructor",
  "toString",
  "x1",
);
const pair = fc.tuple(key, value).map((parts) => parts.join(": "));
const item = fc.oneof(
  value.map((one) => [one]),
  fc.array(pair, { minLength: 1, maxLength: 3 }),
);
const list = fc
  .tuple(key, fc.constantFrom("", "  ", "    "), fc.array(item, { maxLength: 2 }))
  .map(([name, indent, items]) =>
    [`${name}:`, ...items.map((lines) => `${indent}- ${lines.join(`\n${indent}  `)}`)].join("\n"),
  );
const stray = fc.constantFrom("", "# note", "  # note", "  more", "  - x", "  b: 1", " ", "---");
const yaml = fc.array(fc.oneof(pair, pair, list, stray), { maxLength: 4 }).map((lines) => `${lines.join("\n")}\n`);

function outcome(source) {
  try {
    return parseYamlMap(source, { file: "f" });
  } catch (error) {
    return error.code;
  }
}

test("the quick reader of simple YAML agrees with the library", () => {
  // Only the library reads a comment that holds a tab.
  const agrees = (source) => expect(outcome(`#\n${source}`)).toEqual(outcome(`#\t\n${source}`));
  fc.assert(
    fc.property(yaml, (source) => void agrees(source)),
    { seed: 1, numRuns: 2000 },
  );
});
