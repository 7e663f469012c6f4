import { createInMemoryStorage, MemError } from "@mem/core";
import { extract } from "@mem/extract";
import { mergeTrackers } from "@mem/refs";
import { extractSignature } from "@mem/router";
import { createSkillLifecycle, parseDirective } from "@mem/skill-lifecycle";
import { createMatcher, parseTriggerMemory } from "@mem/triggers";
import fc from "fast-check";
import { expect, test } from "vitest";

// The parsers that are reached only through another function. The others have properties in their own packages.

const RUNS = { seed: 1, numRuns: 200 };
const anyText = fc.string({ unit: "binary" });
const soupOf = (...pieces) =>
  fc
    .array(fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 9 }, anyText), { maxLength: 30 })
    .map((parts) => parts.join(""));

test("no shell text crashes the matcher, hides a command before it, or is blocked when it is only printed", () => {
  const rule = "---\nevents: PreToolUse\ntrigger_pretool: Bash:git push.*--force\nenforce: block\n---\nNo.";
  const matcher = createMatcher([parseTriggerMemory(rule, { path: "no-force.md" }).memory]);
  const blocks = (command) =>
    matcher
      .match({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } })
      .some(({ enforce }) => enforce === "block");
  const shell = soupOf(..."'\"`\\()|&;<>#{} \n", "$(", "<<EOF\n", "\nEOF\n", "echo ", "bash -c ", "git push --force");
  fc.assert(
    fc.property(shell, (text) => {
      expect(blocks(`git push --force\n${text}`)).toBe(true);
      expect(blocks(`echo '${text.replaceAll("'", "")}'`)).toBe(false);
    }),
    RUNS,
  );
});

const LESSON = "Never use pnpm here, because the deploy image only ships npm";
function extractWith({ state = "", diff = "" }) {
  const files = {
    "specs/x/_execution-state.yml": `status: complete\n${state}`,
    "specs/x/notes.md": `${LESSON}.`,
    "memories/redflag/a.memory.md": "---\ntitle: Avoid `eval` in x\n---\n",
  };
  const git = async ([command]) => ({ exitCode: 0, stdout: command === "diff" ? diff : "abc1234\n", stderr: "" });
  return extract({ storage: createInMemoryStorage({ files }), path: "specs/x", git });
}

test("any state file gives the item's lesson, or an error that names the file", async () => {
  const state = soupOf(
    "\n",
    "  ",
    "- ",
    ": ",
    "[",
    "]",
    "{",
    "}",
    "status: done",
    "subtasks:",
    "started: ",
    "commit: ",
    "2026-01-05 9:30",
  );
  const seen = new Set();
  const property = fc.asyncProperty(state, async (fields) => {
    const outcome = await extractWith({ state: fields }).catch((error) => error);
    seen.add(MemError.is(outcome) ? "refused" : "read");
    if (MemError.is(outcome)) expect(outcome.message).toContain("specs/x/_execution-state.yml");
    else expect(outcome).toMatchObject({ status: "ok", candidates: [{ title: LESSON }] });
  });
  await fc.assert(property, RUNS);
  expect(seen).toEqual(new Set(["read", "refused"]));
});

test("no output of git diff loses the item's lesson, or resolves a red flag that it does not mention", () => {
  const patch = soupOf(
    "\n",
    "\ndiff --git ",
    "a/x b/x",
    '"',
    "\\",
    "\n@@",
    "\n+",
    "\n-",
    "\nrename from ",
    "\nrename to ",
    "\t",
    "\0",
  );
  return fc.assert(
    fc.asyncProperty(patch, async (diff) => {
      expect(await extractWith({ diff })).toMatchObject({
        status: "ok",
        candidates: [{ title: LESSON }],
        resolvedBugs: [],
      });
    }),
    RUNS,
  );
});

test("any meta.json gives a skill or a diagnostic", () => {
  const key = fc.constantFrom(
    "last_used",
    "invocation_count",
    "tags",
    "pinned",
    "fingerprints",
    "runs",
    "recent_outcomes",
  );
  const meta = fc
    .dictionary(key, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 })
    .map((fields) => JSON.stringify({ created: "2026-03-01", ...fields }));
  return fc.assert(
    fc.asyncProperty(fc.oneof(meta, anyText), async (text) => {
      const files = { "skills/auto-draft/a/SKILL.md": "# a\n", "skills/auto-draft/a/meta.json": text };
      const { skills, diagnostics } = await createSkillLifecycle({ storage: createInMemoryStorage({ files }) }).list();
      expect(skills.length + diagnostics.length).toBe(1);
    }),
    RUNS,
  );
});

test("merging trackers adds both sides' increments, whichever side is ours", () => {
  const tracker = (count) =>
    `references: ${count}\nrecent_references:\n  - {spec: a, count: ${count}, last: 2026-01-05}\n`;
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 99 }), fc.nat(99), fc.nat(99), (base, left, right) => {
      const merge = (ours, theirs) =>
        mergeTrackers({
          base: tracker(base),
          ours: tracker(base + ours),
          theirs: tracker(base + theirs),
          path: "a.refs.yml",
        });
      for (const merged of [merge(left, right), merge(right, left)])
        expect(merged).toContain(`references: ${base + left + right}\n`);
    }),
    { ...RUNS, numRuns: 50 },
  );
});

test("any prompt has a signature, and a directive only where it names one", () => {
  fc.assert(
    fc.property(soupOf("#skill:", " ", "\n", "`", "extract", "force", "fix ", "src/a.ts", "배포해줘"), (prompt) => {
      expect(extractSignature(prompt).keywords.every((word) => word.trim() !== "")).toBe(true);
      if (parseDirective(prompt)) expect(prompt).toMatch(/#skill:/i);
    }),
    RUNS,
  );
});
