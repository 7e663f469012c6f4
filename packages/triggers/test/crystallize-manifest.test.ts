import { lintManifest } from "@mem/triggers/crystallize";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { put, STORE, shop } from "./crystallize-support.js";

const GOOD = {
  name: "canary",
  description: "Roll out in steps",
  events: ["UserPromptSubmit", "PreToolUse"],
  trigger_prompt: "\\b(canary|rollout|bluegreen)\\b",
  trigger_pretool: ["Bash:helm\\s+upgrade"],
  inject: "full",
  body: "Go slowly.",
};
const manifestOf = (...changes) => ({ memories: changes.map((change) => ({ ...GOOD, ...change })) });
const rules = (issues) => issues.map(({ rule }) => rule);

describe("lint", () => {
  it.each([
    [{}, [], []],
    [{ trigger_prompt: "(canary" }, ["parse"], []],
    [{ trigger_prompt: "\bcanary" }, ["parse"], []],
    [{ trigger_pretool_content: ["[a"] }, ["parse"], []],
    [{ trigger_prompt: "\\b(ci|canary)\\b" }, [], ["R1-short-token"]],
    [{ trigger_prompt: "\\b(배포|deploy(s|ed))\\b" }, [], []],
    [{ trigger_prompt: "\\b(?:Push|canary)\\b" }, ["R2-stopword"], []],
    [{ trigger_prompt: "\\b(force push|canary)\\b" }, [], []],
    [{ trigger_prompt: "canary.*fails" }, [], ["R3-unbounded-dotstar"]],
    [{ trigger_prompt: "^.*canary\\.*x.*$" }, [], []],
    [{ events: ["PreToolUse"], trigger_pretool: [] }, ["R4-empty-pretool"], []],
    [{ trigger_pretool: ["Bash:.*"] }, [], ["R6-events-default"]],
    [{ body: "line\n".repeat(30) }, [], []],
    [{ body: "line\n".repeat(31) }, [], ["R7-inject-full-too-long"]],
    [{ events: ["Stop"] }, [], ["R8-stop-without-retro"]],
    [{ events: ["Stop"], body: "Did I watch it?" }, [], []],
    [{ trigger_pretool: ["bash:helm", "helm upgrade", "Bash:"] }, Array(3).fill("R9-pretool-malformed"), []],
    [{ trigger_pretool: ["mcp__argo__sync:", "*:helm"] }, [], []],
    [{ trigger_pretool_content_not: ["x"] }, [], ["R10-neg-without-pos"]],
    [{ events: ["PostToolUse"], trigger_pretool: [] }, [], ["R11-untargeted-posttool"]],
    [{ events: ["PostToolUse"], trigger_pretool: [], trigger_posttool_exit: 0 }, [], []],
    [{ trigger_prompt: ".*" }, ["R12-catch-all"], ["R3-unbounded-dotstar"]],
    [{ trigger_prompt: "\\b(canary|)\\b" }, ["R12-catch-all"], []],
    [{ examples_fire: ["Bash: ls"], examples_silent: ["a canary"] }, [], Array(2).fill("R13-example-fails")],
  ])("%j", (change, errors, warnings) => {
    const lint = lintManifest(manifestOf(change));
    expect([rules(lint.errors), rules(lint.warnings)]).toEqual([errors, warnings]);
  });

  it("warns when two memories share three tokens", () => {
    expect(lintManifest(manifestOf({}, { name: "b" })).warnings).toMatchObject([
      { rule: "R5-overlap", memory: "canary" },
    ]);
    expect(lintManifest(manifestOf({}, { trigger_prompt: "(canary|rollout|other)" })).warnings).toEqual([]);
  });

  it("rewrites a long full memory in its result only", () => {
    const manifest = manifestOf({ body: "line\n".repeat(31) });
    expect([lintManifest(manifest).manifest.memories[0].inject, manifest.memories[0].inject]).toEqual([
      "summary",
      "full",
    ]);
  });

  it("evens out key spellings and lists given as text", () => {
    const { manifest } = lintManifest({
      memories: [{ Name: "a", Events: "Stop, pretooluse", triggerPretool: "Edit:a{1,2},Write:b" }],
    });
    expect(manifest.memories).toMatchObject([
      { name: "a", events: ["Stop", "PreToolUse"], trigger_pretool: ["Edit:a{1,2}", "Write:b"] },
    ]);
  });

  it.each([[null], [{}], [{ memories: [1] }], [manifestOf({ name: 1 })], [manifestOf({ events: [1] })]])(
    "refuses %j",
    (input) => {
      expect(lintManifest(input)).toMatchObject({ manifest: null, errors: [{ rule: "parse" }] });
    },
  );

  it("answers for any JSON and any pattern", () => {
    const pattern = fc.string({ unit: fc.constantFrom(..."()[]|\\.*?:ab^$"), maxLength: 20 });
    const input = fc.oneof(
      fc.jsonValue(),
      pattern.map((trigger_prompt) => manifestOf({ trigger_prompt })),
    );
    const answers = (value) => {
      const { manifest, errors } = lintManifest(value);
      return manifest !== null || errors.length === 1;
    };
    fc.assert(fc.property(input, answers), { seed: 4, numRuns: 300 });
  });
});

describe("write", () => {
  it("writes values with commas and newlines, source_hash and enforce, so that they read back unchanged", async () => {
    const project = await shop();
    const same = {
      description: "One, two:\nthree # four",
      events: ["PreToolUse", "PostToolUse"],
      source: "docs/a.md",
      enforce: "block",
      body: "See [[other_note]].\n\n---\nMore.",
    };
    const content = ["a{1,3}", "x,y", "[(]"];
    await project.write(
      manifestOf({
        ...same,
        trigger_pretool_content: content,
        source_hash: "sha256:00ff",
        fire_cadence: 3,
        owner: "ops",
      }),
    );
    expect(await project.memories()).toMatchObject([
      { ...same, triggerPretoolContent: content, sourceHash: "sha256:00ff", fireCadence: 3, fields: { owner: "ops" } },
    ]);
  });

  it("skips what exists, under any file name, and forces only the names given", async () => {
    const project = await shop({}, { [`${STORE}/Other File.md`]: "---\r\n# ours\r\nname: b\r\n---\r\nOld\r\n" });
    await project.write(manifestOf({}));
    const again = manifestOf({ body: "New" }, { name: "b", body: "New" });
    expect(await project.write(again)).toMatchObject({ written: [], skipped: [{ name: "canary" }, { name: "b" }] });
    expect(await project.write(again, { force: ["b"] })).toMatchObject({
      written: [{ name: "b" }],
      skipped: [{ name: "canary" }],
    });
    expect(await project.read("Other File")).toMatch(/^---\r\n# ours\r\n.*New\r\n$/s);
    expect(await project.read("canary")).toContain("Go slowly.");
  });

  it("writes nothing when one memory has a lint error", async () => {
    const project = await shop();
    const { errors } = await project.write(manifestOf({}, { name: "b", trigger_prompt: "(test|x123)" }));
    expect(errors).toEqual([{ name: "b", reason: expect.stringContaining("R2-stopword") }]);
    expect(await project.memories()).toEqual([]);
  });

  it.each([
    { name: "../out" },
    { name: "Not Kebab" },
    { name: "readme" },
    { name: "canary" },
    { body: " " },
    { events: [] },
    { events: ["Never"] },
    { inject: "half" },
    { trigger_promt: "x" },
  ])("refuses %j and writes the rest", async (change) => {
    const { written, errors } = await (await shop()).write(manifestOf({}, { name: "b", ...change }));
    expect([written.map(({ name }) => name), errors.length]).toEqual([["canary"], 1]);
  });

  it("masks secrets in prose", async () => {
    const project = await shop();
    await project.write(manifestOf({ body: "export DEPLOY_TOKEN=abc123def456 and rotate the token monthly" }));
    expect(await project.read("canary")).toContain("DEPLOY_TOKEN=[REDACTED] and rotate the token monthly");
  });

  it("leaves a file that appeared after the plan", async () => {
    const { crystallizer, storage, read } = await shop();
    const plan = await crystallizer.planWrite(manifestOf({}));
    await put(storage, `${STORE}/canary.md`, "theirs");
    expect((await crystallizer.apply(plan)).errors).toMatchObject([{ name: "canary" }]);
    expect(await read("canary")).toBe("theirs");
  });

  it("reports a sample that does not fire", async () => {
    const project = await shop();
    await project.write(manifestOf({}, { name: "b", description: "Use a canary" }));
    expect(await project.crystallizer.smokeTest("local", ["canary"])).toMatchObject({ name: "canary", fired: false });
    expect(await project.crystallizer.smokeTest("local", ["b"])).toMatchObject({ name: "b", fired: true });
  });
});
