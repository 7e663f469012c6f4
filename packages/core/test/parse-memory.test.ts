import { createInMemoryStorage, createMemoryStore, parseMemory } from "@mem/core";
import fc from "fast-check";
import { expect, test } from "vitest";

const path = "memories/core/retry.memory.md";
const CLEAN = `---
id: "06531e8"
title: "Fix: retry on 429"
description: "Wait, then retry."
type: "core"
strength: 2
created: 2026-01-25
tags: [http, retry]
---

Body.
`;
const clean = parseMemory(CLEAN, { path });

test("reads every field", () => {
  expect(clean.diagnostics).toEqual([]);
  expect(clean.memory).toMatchObject({
    slug: "retry",
    id: "06531e8",
    title: "Fix: retry on 429",
    type: "core",
    scope: "base",
  });
  expect(clean.memory).toMatchObject({
    strength: 2,
    created: "2026-01-25",
    tags: ["http", "retry"],
    body: "Body.",
    compressed: false,
  });
});

test.each(
  Object.entries({
    BOM: `\uFEFF${CLEAN}`,
    CRLF: CLEAN.replaceAll("\n", "\r\n"),
    "blank first line": `\n${CLEAN}`,
    "space after the dashes": CLEAN.replaceAll("---", "--- "),
    "no quotes": CLEAN.replaceAll('"', ""),
    "other letter case": CLEAN.replace("title:", "Title:").replace('type: "core"', "TYPE: Core"),
    "tags as a comma list": CLEAN.replace("[http, retry]", "http, retry"),
    "tags indented by tabs": CLEAN.replace(" [http, retry]", "\n\t- http\n\t- retry"),
    "date with slashes": CLEAN.replace("2026-01-25", "2026/1/25"),
    "date in words": CLEAN.replace("2026-01-25", "25 January 2026"),
    "day first": CLEAN.replace("2026-01-25", "25.01.2026"),
    timestamp: CLEAN.replace("2026-01-25", "2026-01-25T10:00:00Z"),
  }),
)("%s reads like the clean file", (_, text) => {
  expect(parseMemory(text, { path })).toEqual(clean);
});

test.each(["2026-01-05", "no", "True", "010", "1e3"])("the unquoted title %s stays that text", (title) => {
  expect(parseMemory(`---\ntitle: ${title}\n---\n`, { path }).memory.title).toBe(title);
});

test("an ambiguous date is reported, and the memory still loads", () => {
  const { memory, diagnostics } = parseMemory(CLEAN.replace("2026-01-25", "01/02/2026"), { path });
  expect(memory.created).toBeUndefined();
  expect(diagnostics).toMatchObject([{ file: path, line: 7, message: expect.stringContaining("YYYY-MM-DD") }]);
});

test.each([
  ["an unclosed block", "\n---\ntitle: x\n", 2, /never closed/],
  ["no title", "---\ntype: core\n---\n", 1, /no title/],
  ["an unknown type", "---\ntitle: x\ntype: bug\n---\n", 3, /one of core/],
  ["a repeated key", "---\ntitle: x\nTitle: y\n---\n", 3, /set twice/],
  ["conflict markers", "---\n<<<<<<< HEAD\ntitle: x\n=======\ntitle: y\n>>>>>>> b\n---\n", 2, /conflict markers/],
  ["deep nesting", `---\ntitle: x\na: ${"[".repeat(50_000)}\n---\n`, 2, /nested/],
  [
    "an alias bomb",
    `---\ntitle: x\na0: &a0 [x, x]\n${Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n")}\n---\n`,
    2,
    /aliases/,
  ],
])("%s costs one diagnostic, every time", (_, text, line, message) => {
  const expected = {
    diagnostics: [{ file: path, line, code: expect.any(String), message: expect.stringMatching(message) }],
  };
  expect([parseMemory(text, { path }), parseMemory(text, { path })]).toEqual([expected, expected]);
});

test.each(["js", "javascript"])("---%s is never evaluated, on reading or writing", async (language) => {
  const code = `---${language}\n{ title: (globalThis.evaluated = "yes") }\n---\ntext`;
  expect(parseMemory(code, { path }).memory).toBeUndefined();
  const store = createMemoryStore({ storage: createInMemoryStorage() });
  const { slug } = await store.create({ type: "idea", title: "Plain", body: code });
  expect(await store.update(slug, { strength: 2 })).toMatchObject({ title: "Plain", body: code });
  expect(globalThis.evaluated).toBeUndefined();
});

test("no input makes it throw", () => {
  const pieces = fc.constantFrom(
    "---\n",
    "title: ",
    "tags:",
    "\n",
    "- ",
    "\t",
    "[",
    "{",
    '"',
    "&a ",
    "*a",
    "!!binary ",
    "|",
    "? ",
    ": ",
    "x",
    "\r",
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 30 }), (parts) => {
      const { memory, diagnostics } = parseMemory(`---\n${parts.join("")}\n---\n`, { path });
      expect(memory !== undefined || diagnostics.length === 1).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("what is written reads back equal", async () => {
  const text = fc.oneof(
    fc.string({ unit: "binary", maxLength: 20 }),
    fc.constantFrom("no", "1e3", "a: b", "# c", "---", "[x", "2026-01-05", "a\n---\nb"),
  );
  await fc.assert(
    fc.asyncProperty(text, text, fc.array(text, { maxLength: 3 }), async (description, extra, list) => {
      const storage = createInMemoryStorage();
      await createMemoryStore({ storage }).create({ type: "goal", title: "T", description, fields: { extra, list } });
      const memory = await createMemoryStore({ storage }).get("t");
      expect(memory).toMatchObject({ description: description.trim() || "T", fields: { extra, list } });
    }),
    { seed: 1, numRuns: 200 },
  );
});
