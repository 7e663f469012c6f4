// The whole loop on a storage, for a bundle. Node calls `test`, and so does `workerd test`.
import assert from "node:assert/strict";
import { createHookHandler } from "@mem/hooks";
import { createInMemoryStorage, createMem } from "@mem/sdk";

const RULE = `---\nname: no-keys\ndescription: No keys in code\nevents: PreToolUse\ntrigger_pretool: ["Bash:deploy.*--prod\\\\b"]\nenforce: block\n---\n`;
const storage = createInMemoryStorage({
  files: {
    ".workflow/synapsys/.synapsys.json": "{}",
    ".workflow/synapsys/no-keys.md": RULE,
    ".claude/skills/debug/SKILL.md": "---\nname: debug\ndescription: Fix a bug\n---\nFind the cause.\n",
    "AGENTS.md": "- Never run `terraform destroy`.\n",
  },
});
// At the top of a module, a Worker may use no timer and no random number.
const mem = createMem({ storage });
const acme = mem.tenant("acme");
const handler = createHookHandler({ storage });

async function converse() {
  const session = mem.session();
  const shell = (command, more) => ({ name: "bash", input: { command }, ...more });
  const steps = [await session.start(), await session.prompt("Prepare the release")];
  assert.match(steps[0].context, /English/);
  assert.match(steps[1].context, /ticket/);
  for (const length of [10, 1000, 100_000]) {
    for (const command of ["git push --force", "deploy --prod"]) {
      steps.push(
        await session.beforeTool(shell(`echo ${"a".repeat(length)} && ${command} ${"b ".repeat(length / 10)}`)),
      );
      assert.match(steps.at(-1).block ?? "", /was blocked/, `${command} after ${length} characters`);
    }
    assert.equal((await session.beforeTool(shell(`echo ${"a".repeat(length)}`))).block, undefined);
  }
  steps.push(
    await session.afterTool(shell("python a.py", { output: "bash: python: command not found", error: true })),
    await session.afterTool(shell("python3 a.py", { output: "ok", error: false })),
    await session.endTurn({ replies: ["Done. [memory:Name the ticket]"] }),
  );
  assert.deepEqual(
    steps.flatMap(({ faults }) => faults),
    [],
  );
  assert.match((await mem.session().start()).context, /python3/);
  assert.equal((await mem.refs.list()).trackers[0].references, 1);
}

async function useTheRest() {
  assert.equal((await mem.recall("ticket")).results[0].title, "Name the ticket");
  assert.equal((await mem.update("Name the ticket", { title: "Name the issue" })).status, "updated");
  assert.equal((await mem.explain({ call: { name: "bash", input: "git push --force" } })).length, 1);
  await mem.import({ yolo: true });
  assert.match(JSON.stringify(await mem.list()), /terraform destroy/);
  const text =
    "## Lessons learned\n\n- Never run migrations on the shared database, because they lock the orders table.\n";
  const extraction = await mem.extract({ files: [{ path: "review.md", text }] });
  assert.equal(extraction.candidates.length, 1);
  const messages = [{ role: "user", content: "From now on, always use tabs for indentation." }];
  assert.equal((await mem.learn({ messages })).conversations.read, 1);
  assert.equal((await mem.route("fix this bug")).ranking[0].skill, "debug");
  await (await mem.router()).log({ skill: "debug", task: "fix this bug", outcome: "success" });
  assert.deepEqual(await (await mem.skills()).candidates(), []);
  assert.equal((await mem.sleep({ yolo: true })).status, "applied");
  await Promise.all([mem.init(), mem.doctor(), mem.report(), mem.triggers.load()]);
  await mem.forget("Name the issue");

  await acme.remember("Never run `make acme`", { block: true });
  assert.ok((await acme.session().beforeTool({ name: "bash", input: "make acme" })).block);
  await acme.delete();
  const payload = {
    hook_event_name: "PreToolUse",
    session_id: "s",
    tool_name: "Bash",
    tool_input: { command: "deploy --prod" },
  };
  assert.ok((await handler.handle(payload)).block);
}

export default {
  async test() {
    await mem.remember("Write in English", { when: { always: true } });
    await mem.remember("Name the ticket", { when: { asks: ["release"] } });
    await mem.remember("Never run `git push --force`", { block: true });
    await converse();
    await useTheRest();
    console.log("The loop works.");
  },
};
