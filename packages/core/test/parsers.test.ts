import { createInMemoryStorage, loadConfig, MemError } from "@mem/core";
import { decodeText, encodeText, formatDay, parseDay, parseTimestamp, slugify } from "@mem/core/internal";
import { formatRun, parseExperienceLog } from "@mem/core/internal/experience";
import { editYamlMap, parseJson, parseSkillFile, parseTracker, parseYamlMap } from "@mem/core/internal/formats";
import fc from "fast-check";
import { expect, test } from "vitest";

const RUNS = { seed: 1, numRuns: 400 };
const anyText = fc.string({ unit: "binary" });
const soupOf = (...pieces) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 9 }, anyText), { maxLength: 30 })
    .map((parts) => parts.join(""));
const yamlSoup = soupOf(
  ...[
    "---\n",
    "\n",
    "  ",
    "\t",
    "- ",
    ": ",
    "? ",
    "[",
    "]",
    "{",
    "}",
    ",",
    '"',
    "'",
    "#",
    "|",
    ">",
    "&a ",
    "*a",
    "<<: ",
  ],
  ...[
    "!!binary ",
    "!!set ",
    "__proto__",
    "name: ",
    "references: 1\n",
    "recent_references:\n",
    "count: 2",
    "2026-01-05",
  ],
);

async function readsOrExplains(read) {
  try {
    await read();
  } catch (error) {
    if (!MemError.is(error) || error.file === undefined) throw error;
  }
}

test.each([
  ["YAML", (text) => parseYamlMap(text, { file: "f" })],
  ["an edit of YAML", (text) => editYamlMap(text, { name: "x", references: undefined }, { file: "f" })],
  ["a tracker", (text) => parseTracker(`references: 1\n${text}`, "f.refs.yml")],
  ["SKILL.md", (text) => parseSkillFile(`---\n${text}\n---\n`, "f/SKILL.md")],
  ["JSON", (text) => parseJson(`{"a": ${text}`, "f")],
])("%s is read, or refused with an error that names the file", (_, read) =>
  fc.assert(
    fc.asyncProperty(yamlSoup, (text) => readsOrExplains(() => read(text))),
    RUNS,
  ),
);

test("any config is read, or refused with an error that names the file", () => {
  const key = fc.constantFrom(
    ...[
      "flags",
      "cruxMemories",
      "storage",
      "memoriesDir",
      "commands",
      "router",
      "rules",
      "when",
      "skills",
      "__proto__",
    ],
  );
  const { json } = fc.letrec((tie) => ({
    json: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(key, tie("json")),
      fc.array(tie("json"), { maxLength: 2 }),
    ),
  }));
  const load = (value) =>
    loadConfig(createInMemoryStorage({ files: { ".crux/crux-memories.json": JSON.stringify(value) } }));
  return fc.assert(
    fc.asyncProperty(json, (value) => readsOrExplains(() => load(value))),
    RUNS,
  );
});

test("any bytes are decoded, or refused with an error that names the file", () =>
  fc.assert(
    fc.asyncProperty(fc.uint8Array(), (bytes) => readsOrExplains(() => decodeText(bytes, "f"))),
    RUNS,
  ));

test("text reads back equal in every encoding, and so does the way it was saved", () => {
  const style = fc.record(
    {
      bom: fc.constantFrom(null, "utf-8", "utf-16le", "utf-16be"),
      lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
    },
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(anyText, style, (rest, style) => {
      const text = `#\n${rest.replace(/[\0\r]/g, "")}`;
      expect(decodeText(encodeText(text, style), "f")).toEqual({ text, style });
    }),
    RUNS,
  );
});

test("UTF-16 without a byte order mark is refused, not guessed at", () => {
  expect(() => decodeText(Buffer.from("title: a", "utf16le"), "f")).toThrow(/Save it as UTF-8/);
});

test("YAML values read back equal", () => {
  const value = fc.oneof(
    anyText,
    yamlSoup,
    fc.boolean(),
    fc.nat(),
    fc.array(fc.oneof(anyText, yamlSoup), { maxLength: 3 }),
  );
  fc.assert(
    fc.property(value, value, (first, second) => {
      const text = editYamlMap("first: old # kept\n", { first, second }, { file: "f" });
      expect(parseYamlMap(text, { file: "f" }).data).toEqual({ first, second });
      expect(text).toContain(" # kept\n");
    }),
    RUNS,
  );
});

test("a run reads back equal beside any damage to the log", () => {
  const words = anyText.map((text) => `a${text}z`);
  fc.assert(
    fc.property(words, words, fc.oneof(anyText, fc.json()), (skill, error, damage) => {
      const run = {
        ...{ id: "e1", ts: "2026-03-25T14:30:00+09:00", skill, trigger: "inferred", status: "failure", error },
        ...{ signals: {}, metrics: {}, context: { error }, terms: ["notes"], files: [error] },
        signature: { intent: "deploy", scale: "single_file", domain: skill, keywords: [error] },
      };
      const line = formatRun(run);
      expect(parseExperienceLog(`${line}\n${damage}\n${line}\n`).entries).toEqual([run, run]);
    }),
    RUNS,
  );
});

test("a moment reads back equal in the usual spellings", () => {
  const seconds = fc.integer({ min: 0, max: 2 ** 32 }).map((second) => new Date(second * 1000));
  const inEnglish = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "long", timeZone: "UTC" });
  fc.assert(
    fc.property(seconds, (date) => {
      const compact = date.toISOString().replace(/[-:]|\.000/g, "");
      for (const spelling of [date.toISOString(), date.toUTCString(), inEnglish.format(date), compact]) {
        expect(parseDay(spelling), spelling).toBe(formatDay(date));
        expect(new Date(parseTimestamp(spelling)), spelling).toEqual(date);
      }
    }),
    RUNS,
  );
});

test.each([
  ["2026-03-25 2:30 PM", "2026-03-25T14:30:00"],
  ["25.03.2026 14:30", "2026-03-25T14:30:00"],
  ["2026-03-25 14:30:00+09", "2026-03-25T14:30:00+09:00"],
  ["2026-03-25 14:30 GMT-0530", "2026-03-25T14:30:00-05:30"],
  ["2026-03-25 14:30 CST", undefined],
  ["2026-03-25 25:30", undefined],
  ["01/02/2026 14:30", undefined],
])("the moment %s is %s", (spelling, moment) => {
  expect(parseTimestamp(spelling)).toBe(moment);
});

test("any text gives a slug that is one safe file name", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 200, size: "max" }), (text) => {
      expect(slugify(text)).toMatch(/^[\p{L}\p{N}\p{M}-]*$/u);
      expect(Buffer.byteLength(slugify(text))).toBeLessThanOrEqual(80);
    }),
    RUNS,
  );
});
