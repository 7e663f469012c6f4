import { similarity, tokenize } from "@mem/core/text";
import { expect, test } from "vitest";

test.each([
  ["The tests are failing", ["test", "fail"]],
  ["useEffect", ["us", "effect", "useeffect"]],
  ["MAX_RETRY in src/db", ["max", "retri", "maxretri", "src", "db"]],
  ["Café ＡＰＩ", ["cafe", "api"]],
  ["重跑lint后", ["重", "跑", "重跑", "lint", "后"]],
  ["배포".normalize("NFD"), ["배", "포", "배포"]],
])("%s gives %j", (text, terms) => {
  expect(tokenize(text)).toEqual(terms);
});

test("similarity runs from 0 to 1", () => {
  expect([
    similarity("run the migrations", "Running migration"),
    similarity("cats", "dogs"),
    similarity("", ""),
  ]).toEqual([1, 0, 0]);
});
