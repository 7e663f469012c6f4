import { createSearchIndex } from "@mem/core/text";
import fc from "fast-check";
import { expect, test } from "vitest";

const TEXTS = {
  hook: "Clean up in useEffect",
  snake: "Raise max_retry_count slowly",
  path: "Edit src/db/schema.prisma first",
  scattered: "The prisma schema lives with the db code in src",
  stem: "Migrations are run nightly",
  long: "Authentication needs a refresh",
  chinese: "提交前先运行数据库迁移",
  mixed: "重跑lint后提交",
  japanese: "デプロイの前にテストを実行する",
  korean: "배포하기 전에 테스트를 돌린다",
};
const index = createSearchIndex(Object.entries(TEXTS).map(([id, text]) => ({ id, text })));

test.each([
  ["useeffect", "hook"],
  ["effects", "hook"],
  ["maxRetryCount", "snake"],
  ["src/db/schema.prisma", "path"],
  ["migrating", "stem"],
  ["auth", "long"],
  ["迁移", "chinese"],
  ["lint", "mixed"],
  ["テスト", "japanese"],
  ["배포는", "korean"],
  ["배포".normalize("NFD"), "korean"],
])("%s finds the %s text first", (query, id) => {
  expect(index.search(query)[0]?.id).toBe(id);
});

test("nothing is found for unknown words, stop words or in an empty index", () => {
  for (const query of ["zebra", "the", ""]) expect(index.search(query)).toEqual([]);
  expect(createSearchIndex([]).search("a word")).toEqual([]);
});

test("the first line weighs more", () => {
  const documents = [
    { id: "body", text: "queue\ncache" },
    { id: "title", text: "cache\nqueue" },
  ];
  expect(
    createSearchIndex(documents)
      .search("cache")
      .map(({ id }) => id),
  ).toEqual(["title", "body"]);
});

test("a limit gives the start of the full ranking", () => {
  const text = fc
    .array(fc.constantFrom("red", "green", "blue", "\n", "가", "a.b"), { maxLength: 6 })
    .map((words) => words.join(" "));
  const property = fc.property(
    fc.array(text, { maxLength: 120, size: "max" }),
    text,
    fc.nat(12),
    (texts, query, limit) => {
      const { search } = createSearchIndex(texts.map((text, i) => ({ id: String(i), text })));
      const all = search(query, { limit: Number.POSITIVE_INFINITY });
      expect(all.every(({ score }, i) => score > 0 && score <= (all[i - 1]?.score ?? score))).toBe(true);
      expect(search(query, { limit })).toEqual(all.slice(0, limit));
    },
  );
  fc.assert(property, { seed: 5 });
});
