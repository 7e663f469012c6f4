// Copied beside the installed packages, and run by each JavaScript runtime from inside a project.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { createMemoryStore, MemError } from "@mem/core";
import { createSearchIndex } from "@mem/core/text";
import { applyReview, extract, planReview } from "@mem/extract";
import { createFsStorage, createGit } from "@mem/fs-store";
import { createHookHandler } from "@mem/hooks";
import { createReferenceTracker } from "@mem/refs";
import { createRouter } from "@mem/router";
import { createSkillLifecycle } from "@mem/skill-lifecycle";

const storage = createFsStorage({ root: "." });
const extraction = await extract({ storage, git: createGit({ root: "." }), path: "specs/20260312-discount-codes" });
const triggersFor = () => ({ events: ["PreToolUse"], trigger_pretool: ["Bash:migrate reset"] });
await applyReview({ storage, plan: await planReview({ storage, extraction, yolo: true, triggersFor }) });

const { memories } = await createMemoryStore({ storage }).list();
assert.equal(memories.length, 5);
const [best] = createSearchIndex(memories.map(({ slug, title }) => ({ id: slug, text: title }))).search("prisma");
assert.equal((await createReferenceTracker({ storage }).record(best.id, { conversation: "c" })).tracker.references, 1);

const event = {
  hook_event_name: "PreToolUse",
  session_id: "s",
  tool_name: "Bash",
  tool_input: { command: "prisma migrate reset" },
};
assert.match(JSON.stringify(await createHookHandler({ storage }).handle(event)), /staging database/);

const router = await createRouter({ storage, skills: [{ name: "debug", description: "Fix a bug" }] });
assert.equal((await router.route("fix this bug")).ranking[0].skill, "debug");
assert.deepEqual(await createSkillLifecycle({ storage }).candidates(), []);
await assert.rejects(storage.read("../outside"), (error) => error instanceof MemError);

const require = createRequire(import.meta.url);
for (const name of process.argv.slice(2)) {
  assert.deepEqual(Object.keys(require(name)).sort(), Object.keys(await import(name)).sort(), name);
}
console.log("The libraries work.");
