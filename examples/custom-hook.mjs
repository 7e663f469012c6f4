// A custom Claude Code hook in three calls: load the stores, match the event, plan the delivery.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { createMatcher, loadTriggers, planDelivery } from "@mem/triggers";

/** A real hook reads `payload` from standard input, prints `reply`, and keeps `ledger` for the session. */
async function hook(payload, ledger) {
  const { memories } = await loadTriggers({ open: createFsStorage, cwd: payload.cwd }); // add `home` for your own stores
  const matches = createMatcher(memories).match(payload);
  const plan = planDelivery({ matches, ledger });

  const output = plan.block
    ? { permissionDecision: "deny", permissionDecisionReason: plan.block.reason }
    : plan.text && { additionalContext: plan.text };
  const reply = output ? { hookSpecificOutput: { hookEventName: payload.hook_event_name, ...output } } : {};
  return { reply, ledger: plan.ledger };
}

// A project with two memories to try it on.
const cwd = mkdtempSync(join(tmpdir(), "custom-hook-"));
const store = join(cwd, ".workflow", "synapsys");
mkdirSync(store, { recursive: true });
writeFileSync(join(store, ".synapsys.json"), "{}");
for (const [name, spec, enforce, description] of [
  ["pnpm-only", "Bash:^npm (i|install)\\b", "advise", "This project installs with pnpm"],
  ["no-force-push", "Bash:git push.*--force(?!-with-lease)", "block", "Push with --force-with-lease"],
]) {
  const fields = `description: ${description}\nevents: PreToolUse\ntrigger_pretool: ${spec}\nenforce: ${enforce}`;
  writeFileSync(join(store, `${name}.md`), `---\n${fields}\ninject: full\n---\n`);
}

let ledger = {};
for (const command of ["ls", "npm install dayjs", "npm i zod", "git -C api push --force"]) {
  const result = await hook({ hook_event_name: "PreToolUse", cwd, tool_name: "Bash", tool_input: { command } }, ledger);
  ledger = result.ledger;
  console.log(`$ ${command}\n${JSON.stringify(result.reply)}\n`);
}
rmSync(cwd, { recursive: true });
