// `npm run test:agent-sdk` runs the real package, whose binary is too large for this suite.
import { createInMemoryStorage, createMem, MemError } from "@mem/sdk";
import { withMemory } from "@mem/sdk/claude-agent-sdk";
import { expect, test } from "vitest";
import { inMemory, triggerFile } from "../support.js";
import { BRIEFING, ON_PROMPT, shop } from "./support.js";

const fire = ({ hooks }, hook_event_name, rest) =>
  hooks[hook_event_name].at(-1).hooks[0]({ hook_event_name, session_id: "s", cwd: "/shop", ...rest });

test("the briefing goes with the first prompt only, and the user's own options stay", async () => {
  const { mem } = await shop();
  const own = { hooks: [async () => ({})] };
  const options = withMemory(mem, { model: "m", hooks: { PreToolUse: [own], Notification: [own] } });
  expect(options).toMatchObject({ model: "m", hooks: { PreToolUse: [own, {}], Notification: [own] } });
  expect((await fire(options, "UserPromptSubmit", { prompt: "Prepare the release" })).hookSpecificOutput).toEqual({
    hookEventName: "UserPromptSubmit",
    additionalContext: expect.stringMatching(new RegExp(`${BRIEFING}.*${ON_PROMPT}`, "s")),
  });
  expect(await fire(options, "UserPromptSubmit", { prompt: "Thanks" })).toEqual({});
});

test("blocks hold for absolute paths and mapped tools, and a mapping that throws lets nothing through", async () => {
  const tools = { mcp__box__run: "shell", mcp__box__odd: (input) => input.missing.field };
  const { mem } = inMemory({}, { tools });
  await mem.remember("Never touch the database", { when: [{ edits: ["db/**"] }, { runs: ["psql"] }], block: true });
  const decision = async (tool_name, tool_input) =>
    (await fire(withMemory(mem), "PreToolUse", { tool_name, tool_input })).hookSpecificOutput?.permissionDecision;
  expect([
    await decision("Write", { file_path: "/shop/db/1.sql", content: "" }),
    await decision("mcp__box__run", { cmd: "psql" }),
    await decision("mcp__box__odd", {}),
    await decision("mcp__box__run", { cmd: "ls" }),
  ]).toEqual(["deny", "deny", "deny", undefined]);
});

test("through an outage, each query keeps the last good rules of its own tenant", async () => {
  const files = triggerFile(
    "no-push",
    "No push",
    "events: PreToolUse\ntrigger_pretool: Bash:^git push\nenforce: block",
  );
  const real = createInMemoryStorage({ files });
  let isDown = false;
  const outage = () => Promise.reject(new MemError("storage_unavailable", "The server is down."));
  const storage = new Proxy(real, { get: (_, name) => (isDown && name in real ? outage : real[name]) });
  const mem = createMem({ storage });
  await mem.tenant("acme").remember("Never run `make clean`", { block: true });

  async function blocked() {
    const found = [];
    for (const each of [mem, mem.tenant("acme"), mem.tenant("acme", { shared: false })])
      for (const command of ["git push", "make clean"]) {
        const reply = await fire(withMemory(each), "PreToolUse", { tool_name: "Bash", tool_input: { command } });
        found.push(reply.hookSpecificOutput?.permissionDecision === "deny");
      }
    return found;
  }
  expect(await blocked()).toEqual([true, false, true, true, false, true]);
  isDown = true;
  expect(await blocked()).toEqual([true, false, true, true, false, true]);
});
