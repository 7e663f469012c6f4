import { createConfig } from "@mem/core";
import { findCitations, formatIndicator } from "@mem/refs";
import fc from "fast-check";
import { expect, test } from "vitest";

const withFormat = (indicatorFormat: string) => ({
  config: createConfig({ cruxMemories: { referenceTracking: { indicatorFormat } } }),
});
const TITLES = [
  "Use a[0]",
  "Use a[0] (not .*) for $& and $1",
  "Run lint",
  "Run lint first",
  "C:\\dir\\",
  "배포 전 확인",
  "Say {title}",
];
const memories = TITLES.map((title) => ({ title }));
const cited = (reply: string, options = {}) => findCitations(reply, memories, options).map(({ title }) => title);

test.each([
  "[memory:{title}]",
  "(*{title}*)",
  "memory: {title}",
  "{title} ^mem$",
  "{title}",
  '<a title="{title}">{title}</a>',
])("the format %s finds each title and no other", (format) => {
  const options = withFormat(format);
  for (const memory of memories)
    expect(cited(`Done.\n${formatIndicator(memory, options)}\nBye.`, options)).toEqual([memory.title]);
});

test("each memory is given once, in order of appearance", () => {
  expect(cited("[memory:Run lint][memory:Use a[0]] [memory:Run lint]")).toEqual(["Run lint", "Use a[0]"]);
});

test("case, wrapping, Markdown escapes and decomposed letters are ignored", () => {
  const reply = `[Memory: run\n  LINT] \\[memory:Use a\\[0\\]\\] ${"[memory:배포 전 확인]".normalize("NFD")}`;
  expect(cited(reply)).toEqual(["Run lint", "Use a[0]", "배포 전 확인"]);
});

test("a mention, a near miss and a format without a title cite nothing", () => {
  expect(cited("Run lint, [memory:Run lint later] [memory:]")).toEqual([]);
  expect(cited("memory: Run linters", withFormat("memory: {title}"))).toEqual([]);
  expect(cited("[memory] Run lint", withFormat("[memory]"))).toEqual([]);
  expect(findCitations("anything", [], withFormat("{title}"))).toEqual([]);
});

test("of two memories with one title, the one in use is credited", () => {
  const twins = [
    { title: "Port", type: "archived" },
    { title: "Port", type: "core" },
  ];
  expect(findCitations("[memory:Port]", twins)).toEqual([twins[1]]);
});

test("any title is found again by its indicator", () => {
  const title = fc.oneof(fc.string(), fc.string({ unit: "grapheme" })).filter((text) => text.trim() !== "");
  const property = fc.property(title, fc.string(), (title, noise) => {
    expect(findCitations(`${noise} ${formatIndicator({ title })} ${noise}`, [{ title }])).toHaveLength(1);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("a title may be retyped without its backticks or full stop, and with other quotes and dashes", () => {
  const reset = { title: 'Don\'t run `db reset` - it wipes "staging".' };
  for (const copy of ['Don\'t run db reset - it wipes "staging".', "Don’t run `db reset` — it wipes “staging”"])
    expect(findCitations(`[memory:${copy}]`, [reset])).toEqual([reset]);
  const twins = [{ title: "Use `make`" }, { title: "Use make" }];
  expect(findCitations("[memory:Use make]", twins)).toEqual([twins[1]]);
  expect(findCitations("Use make", twins, withFormat("`{title}`"))).toEqual([]);
});
