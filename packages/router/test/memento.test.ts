import { createConfig, createInMemoryStorage } from "@mem/core";
import { createRouter } from "@mem/router";
import { describe, expect, it } from "vitest";
import { LOG, oldEntry, times } from "./support.js";

const signature = { intent: "bugfix", scale: "single_file", domain: "auth", keywords: ["login", "token"] };

async function route(entries, skills = { maintenance: 0.82, agile: 0.6 }, context = { source_code: true }) {
  const router = await createRouter({
    storage: createInMemoryStorage({ files: { [LOG]: entries.join("\n") } }),
    skills: [{ name: "ruleless", description: "" }],
    config: createConfig({
      router: {
        strategy: "memento",
        rules: [{ when: { intent: ["bugfix"], context: { source_code: true } }, skills }],
      },
    }),
    now: () => new Date("2026-03-25T13:00:00Z"),
  });
  return router.route("anything", { signature, context });
}

describe("the memento strategy", () => {
  it("starts with the rules, at an alpha of 0.3 and a neutral experience", async () => {
    const { ranking, ...rest } = await route([]);
    expect(ranking.map(({ skill, score }) => [skill, score])).toEqual([
      ["maintenance", expect.closeTo(0.724, 9)],
      ["agile", expect.closeTo(0.57, 9)],
      ["ruleless", expect.closeTo(0.15, 9)],
    ]);
    expect(rest).toMatchObject({
      alpha: 0.3,
      band: "good",
      closeCall: false,
      reasons: ["source_code=true", "intent=bugfix"],
    });
  });

  it("blends seven similar tasks at an alpha of 0.58", async () => {
    const result = await route([
      ...times(6, oldEntry()),
      oldEntry({ status: "partial" }),
      oldEntry({ status: "unknown" }),
    ]);
    expect(result.alpha).toBeCloseTo(0.58, 9);
    // 0.42 × 0.82 + 0.58 × 6.5 / 7
    expect(result.confidence).toBeCloseTo(0.882971, 6);
    expect(result).toMatchObject({ skill: "maintenance", band: "strong", evidence: { similar: 7, succeeded: 6 } });
    expect(result.alternative).toMatchObject({ skill: "agile", score: expect.closeTo(0.542, 9) });
    expect(result.similar).toHaveLength(5);
  });

  it("stops alpha at 0.7", async () => {
    expect((await route(times(30, oldEntry()))).alpha).toBe(0.7);
  });

  it.each([
    [{}, 1],
    [{ scale: "multi_file" }, 0.875],
    [{ scale: "cross_domain" }, 0.75],
    [{ keywords: ["login", "cookie"] }, 0.8 + 0.2 / 3],
    [{ intent: "review" }, 0.6],
    [{ trigger: "inferred" }, 0.7],
    [{ intent: "review", keywords: ["login"] }, 0.5],
    [{ intent: "review", domain: "cart" }, undefined],
  ])("rates a past task with %o", async (difference, similarity) => {
    const [found] = (await route([oldEntry(difference)])).similar;
    expect(found?.similarity).toEqual(similarity && expect.closeTo(similarity, 9));
  });

  it("weighs outcomes by similarity and by 0.95 a day", async () => {
    const { ranking } = await route([
      oldEntry({ status: "failure", ts: "2026-03-15T12:00:00Z" }),
      oldEntry({ scale: "multi_file" }),
    ]);
    // 0.875 / (0.875 + 0.95¹⁰)
    expect(ranking[0].experience).toBeCloseTo(0.593729, 6);
  });

  it("reports close calls, and the lack of a match", async () => {
    expect(await route([], { a: 0.8, b: 0.75 })).toMatchObject({ skill: "a", closeCall: true });
    expect(await route([], undefined, { source_code: false })).toMatchObject({
      skill: undefined,
      band: "none",
      alternative: undefined,
    });
  });
});
