import { createHash } from "node:crypto";
import { encodeProjectPath, parseAutoMemoryIndex, parseAutoMemoryNote } from "@mem/core/internal/auto-memory";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { NOTES, note, put, STORE, shop } from "./crystallize-support.js";

const HELM = note("helm", "Do not helm upgrade by hand", "Argo reverts it. See [[okta_move]].");
const OKTA = note("okta_move", "Logins move to Okta");
const FORCE = note("force", "Never run `git push --force`", "It loses commits.");
const SIGN = note("sign", "Before git push, check the Sigstore signature", `## Steps\n${"Look.\n".repeat(25)}`);
const sha = (text) => `sha256:${createHash("sha256").update(text).digest("hex")}`;

describe("notes", () => {
  it("become memories once, with their source, hash and links, and stay as they were", async () => {
    const project = await shop({ "helm.md": HELM, "okta.md": OKTA });
    const before = await project.claude.list("", { recursive: true });
    expect((await project.run()).written).toEqual(["helm", "okta-move"]);
    expect((await project.memories())[0]).toMatchObject({
      source: "auto-memory:-code-shop/helm.md",
      sourceHash: sha(HELM),
      body: "Argo reverts it. See [[okta_move]].",
    });
    expect(await project.run()).toMatchObject({ written: [], existing: [{ name: "helm" }, { name: "okta-move" }] });
    expect(await project.claude.list("", { recursive: true })).toEqual(before);
  });

  it("are read as people save them, and a broken one costs a diagnostic", async () => {
    const project = await shop({
      "a.md": Buffer.from(`\uFEFF${HELM.replaceAll("\n", "\r\n")}`, "utf16le"),
      "b.md": "---\nname: broken\n",
      "Plain Note.md": "# Kafka topics are compacted\n\nText.",
      "배포.md": note("배포 규칙", "스테이징 먼저"),
      "점검.md": note("점검 규칙", "금요일 휴무"),
    });
    const { written, diagnostics } = await project.run();
    expect(written).toEqual(["plain-note", "helm", expect.stringMatching(/^note-/), expect.stringMatching(/^note-/)]);
    expect(diagnostics).toMatchObject([{ file: `/home/.claude/${NOTES}/b.md`, line: 1 }]);
  });

  it("follow the index unless the unlisted are asked for", async () => {
    const project = await shop({ "MEMORY.md": "- [Helm](./Helm.md) — by hand", "helm.md": HELM, "okta.md": OKTA });
    expect(await project.run()).toMatchObject({ written: ["helm"], leftOut: [{ name: "okta-move" }] });
    expect((await project.run({ unlisted: true })).written).toEqual(["okta-move"]);
  });

  it("of one name are settled by the newest", async () => {
    const project = await shop({ "helm.md": HELM });
    await new Promise((done) => setTimeout(done, 5));
    await put(project.claude, "projects/-code-shop-fix/memory/h.md", note("helm", "Never run helm rollback"));
    expect((await project.crystallizer.propose()).question.id).toBe("sources");
    await project.run({ sources: ["-code-shop", "fix"] });
    expect(await project.memories()).toMatchObject([{ description: "Never run helm rollback" }]);
  });

  it("with nothing specific wait for example phrases", async () => {
    const project = await shop({ "c.md": note("careful", "Be careful") });
    expect((await project.crystallizer.propose()).decisions).toMatchObject([
      { name: "careful", question: { id: "examples" } },
    ]);
    expect(await project.run({ useDefaults: true })).toMatchObject({ written: [], leftOut: [{ name: "careful" }] });
    await expect(project.crystallizer.propose({ skip: ["carefull"] })).rejects.toThrow("Did you mean careful?");
    await project.run({ examples: { careful: ["truncate the table"] } });
    await put(project.claude, `${NOTES}/c.md`, note("careful", "Be very careful"));
    await project.run({ drift: "rederive" });
    expect(await project.fired("truncate users")).toEqual(["careful"]);
  });

  it("parse from any text, or fail with a typed error", () => {
    const text = fc.array(
      fc.oneof(fc.constantFrom("---\n", "name: ", "metadata:\n  ", "](", "[[", ".md", "\n"), fc.string()),
    );
    const parses = (pieces) => {
      expect(parseAutoMemoryIndex(pieces.join("")).every((file) => file.endsWith(".md"))).toBe(true);
      try {
        return parseAutoMemoryNote(pieces.join(""), "a.md").name !== "";
      } catch (error) {
        return error.code.startsWith("invalid_");
      }
    };
    fc.assert(fc.property(text, parses), { seed: 4, numRuns: 200 });
  });

  it("of a very long path are under a cut name with a hash", () => {
    const [a, b] = ["a", "b"].map((end) => encodeProjectPath(`/${"x".repeat(250)}${end}`));
    expect(a).toMatch(/^-x{199}-[a-z\d]+$/);
    expect(a).not.toBe(b);
  });
});

describe("drift", () => {
  it("asks, then forces only what drifted and keeps orphans and hand-set fields", async () => {
    const project = await shop({ "helm.md": HELM, "okta.md": OKTA, "force.md": FORCE });
    await project.run();
    await put(
      project.storage,
      `${STORE}/helm.md`,
      (await project.read("helm")).replace("inject:", "fire_mode: always\ninject:"),
    );
    await put(project.claude, `${NOTES}/helm.md`, note("helm", "Never run helm rollback"));
    await put(project.claude, `${NOTES}/okta.md`, undefined);
    const { decisions } = await project.crystallizer.propose();
    expect(decisions[0].staleness.summary).toEqual({
      fresh: 1,
      drifted: 1,
      orphan: 1,
      unverifiable: 0,
      memoriesAffected: 2,
      freshMemories: 1,
    });
    expect(await project.crystallizer.propose({ drift: "abort" })).toEqual({ status: "aborted" });
    expect((await project.run({ drift: "continue" })).written).toEqual([]);
    expect(await project.run({ drift: "rederive" })).toMatchObject({ force: ["helm"], written: ["helm"] });
    expect(await project.fired("Bash: helm rollback api")).toEqual(["helm"]);
    expect(await project.memories()).toMatchObject([{}, { fireMode: "always" }, { name: "okta-move" }]);
    expect((await project.crystallizer.staleness()).summary).toMatchObject({ drifted: 0, orphan: 1 });
  });

  it("groups by source, the worst status winning, and cannot verify what is outside", async () => {
    const sources = {
      a: "docs/a.md",
      b: "../secret.md",
      c: "/etc/x.md",
      d: "auto-memory:-other/x.md",
      e: "auto-memory:-code-shop/../../../x.md",
    };
    const file = (source, text) => `---\nsource: ${source}\nsource_hash: ${sha(text)}\n---\nBody`;
    const files = Object.fromEntries(
      Object.entries(sources).map(([name, source]) => [`${STORE}/${name}.md`, file(source, "new")]),
    );
    const project = await shop(
      { "helm.md": HELM },
      {
        ...files,
        "docs/a.md": "new",
        [`${STORE}/old.md`]: file("docs/a.md", "old"),
        [`${STORE}/plain.md`]: "---\nsource: gone.md\n---\nBody",
      },
    );
    const { results, summary } = await project.crystallizer.staleness("local");
    expect(summary).toMatchObject({ drifted: 1, unverifiable: 4, orphan: 0 });
    expect(results.at(-1)).toEqual({
      source: "docs/a.md",
      status: "drifted",
      storedHash: sha("old"),
      currentHash: sha("new"),
      memories: ["a", "old"],
    });
    await put(project.storage, `${STORE}/old.md`, undefined);
    expect((await project.run()).written).toEqual(["helm"]);
  });

  it("never changes what a block denies", async () => {
    const project = await shop({ "force.md": FORCE });
    await project.run({ block: ["force"] });
    await put(project.claude, `${NOTES}/force.md`, note("force", "Never run `git push`", "Ask first."));
    await project.run({ drift: "rederive" });
    expect(await project.memories()).toMatchObject([{ enforce: "block", body: "Ask first." }]);
    expect([await project.fired("Bash: git push"), await project.fired("Bash: git push -f")]).toEqual([[], ["force"]]);
  });
});

describe("clusters", () => {
  const pair = { "force.md": FORCE, "sign.md": SIGN, "okta.md": OKTA };

  it.each([
    ["pretool", FORCE, SIGN],
    ["description", note("a", "Large table scans hurt Vitess"), note("b", "Scans of a large table need Citus")],
    ["prompt", note("a", "Ledger", "On Kafka, Avro and Flink."), note("b", "Billing", "By Flink, Kafka or Avro.")],
  ])("form by %s", async (reason, a, b) => {
    const { decisions } = await (await shop({ "a.md": a, "b.md": b, "okta.md": OKTA })).crystallizer.propose();
    expect(decisions).toMatchObject([{ cluster: { reasons: [reason], members: [{}, {}] } }]);
  });

  it.each([
    [{ action: "keep-all" }, ["force", "sign", "okta-move"]],
    [{ action: "keep-one", name: "sign" }, ["sign", "okta-move"]],
    [{ action: "skip" }, ["okta-move"]],
    [{ action: "merge", name: "pushing" }, ["pushing", "okta-move"]],
  ])("take %j", async (choice, written) => {
    expect((await (await shop(pair)).run({ clusters: { sign: choice } })).written).toEqual(written);
  });

  it("merge triggers and bodies, and follow each source afterwards", async () => {
    const project = await shop(pair);
    await project.run({ clusters: { "*": { action: "merge", description: "Pushing" } } });
    const [merged] = await project.memories();
    expect(merged).toMatchObject({ name: "force", description: "Pushing", inject: "full", examplesSilent: [] });
    expect(merged.body).toMatch(/^## force\n.*loses commits.*\n## sign\n.*### Steps/s);
    for (const example of ["Bash: git push", "is sigstore down"])
      expect(await project.fired(example)).toEqual(["force"]);
    expect((await project.run()).written).toEqual([]);
    await put(project.claude, `${NOTES}/force.md`, FORCE.replace("loses commits", "rewrites history"));
    await project.run({ drift: "rederive" });
    expect((await project.memories())[0].body).toBe(merged.body.replace("loses commits", "rewrites history"));
    expect((await project.crystallizer.staleness()).summary).toMatchObject({ fresh: 3, drifted: 0 });
  });

  it("include installed memories, which take the new one in and are never deleted", async () => {
    const mine =
      "---\ndescription: Mine\nevents: PreToolUse\ntrigger_pretool: Bash:git\\s+(push|pull)\nowner: me\n---\nBy hand.";
    const project = await shop({ "sign.md": SIGN }, { [`${STORE}/mine.md`]: mine });
    expect((await project.run({ clusters: { mine: { action: "keep-one", name: "mine" } } })).written).toEqual([]);
    expect(await project.run({ clusters: { mine: { action: "merge" } } })).toMatchObject({
      force: ["mine"],
      written: ["mine"],
    });
    expect(await project.memories()).toMatchObject([
      { fields: { owner: "me" }, body: expect.stringMatching(/By hand.*## sign/s) },
    ]);
    expect(await project.fired("Bash: git pull")).toEqual(["mine"]);
  });

  it("merge into the closest of several installed memories", async () => {
    const installed = (description) =>
      `---\ndescription: ${description}\nevents: PreToolUse\ntrigger_pretool: Bash:git\\s+push\n---\nBy hand.`;
    const project = await shop(
      { "lease.md": note("lease", "Never force push to main", "Do not run `git push --force`.") },
      {
        [`${STORE}/a-review.md`]: installed("Ask for a review afterwards"),
        [`${STORE}/no-force.md`]: installed("No force push on main"),
      },
    );
    expect((await project.run({ clusters: { lease: { action: "merge" } } })).written).toEqual(["no-force"]);
  });

  it("do not widen a block", async () => {
    const project = await shop({ "force.md": FORCE });
    await project.run({ block: ["force"] });
    await put(project.claude, `${NOTES}/sign.md`, SIGN);
    const { question } = await project.crystallizer.propose({ clusters: { "*": { action: "merge" } } });
    expect(question.options.map(({ id }) => id)).toEqual(["keep-all", "keep-one", "skip"]);
    await expect(project.crystallizer.propose({ clusters: { sign: { action: "merge" } } })).rejects.toThrow("widen");
  });
});
