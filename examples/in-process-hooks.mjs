// The hook loop in your own process, on a host's payloads: a lesson blocks a command, and its citation is counted.
import { createInMemoryStorage, createMemoryStore } from "@mem/core";
import { createHookHandler } from "@mem/hooks";
import { createReferenceTracker } from "@mem/refs";

const storage = createInMemoryStorage();
const { slug } = await createMemoryStore({ storage }).create({
  type: "redflag",
  title: "Never force-push a shared branch",
  body: "It erased two days of a teammate's work. Push a new commit instead.",
  fields: { trigger_pretool: ["Bash:git push.*--force"], enforce: "block" },
});

// Payloads and replies are Claude Code's, unless you name another `host`.
const hooks = createHookHandler({ storage });
const session_id = "session-1";

for (const command of ["git status", "git push --force"]) {
  const { block } = await hooks.handle({
    session_id,
    hook_event_name: "PreToolUse",
    tool_name: "Bash",
    tool_input: { command },
  });
  console.log(`$ ${command}\n${block ?? "(nothing to say)"}\n`);
}

const last_assistant_message = "I pushed a new commit instead. [memory:Never force-push a shared branch]";
await hooks.handle({ session_id, hook_event_name: "Stop", last_assistant_message });
const tracker = await createReferenceTracker({ storage }).get(slug);
console.log(`References to ${slug}: ${tracker.references}`);
