import { createInMemoryStorage } from "@mem/core";
import { createHookHandler, type HookHandlerOptions } from "@mem/hooks";

export function trigger(name: string, fields: string, body = `Body of ${name}.`) {
  return {
    ".workflow/synapsys/.synapsys.json": "{}",
    [`.workflow/synapsys/${name}.md`]: `---\nname: ${name}\ndescription: About ${name}\ninject: full\n${fields}\n---\n${body}\n`,
  };
}

export const ON_PUSH =
  "events: UserPromptSubmit,PreToolUse\ntrigger_prompt: \\bpush\\b\ntrigger_pretool: Bash:git push";

export const prompt = (text: string) => ({ hook_event_name: "UserPromptSubmit", prompt: text });
export const stop = (message = "Done.", active = false) => ({
  hook_event_name: "Stop",
  last_assistant_message: message,
  stop_hook_active: active,
});
export const before = (tool_name: string, tool_input: object) => ({
  hook_event_name: "PreToolUse",
  tool_name,
  tool_input,
});
export const after = (tool_name: string, tool_input: object) => ({
  hook_event_name: "PostToolUse",
  tool_name,
  tool_input,
});
export const bash = (command: string) => before("Bash", { command });
export const ran = (command: string, error?: string) => ({
  ...after("Bash", { command }),
  ...(error && { hook_event_name: "PostToolUseFailure", error: `Exit code 1\n${error}` }),
});

/** A handler over files in memory. Each payload gets a session id unless it has one. */
export async function openSession(files: Record<string, string>, options: Partial<HookHandlerOptions> = {}) {
  const { storage = createInMemoryStorage(), state = createInMemoryStorage() } = options;
  const write = async (more: Record<string, string | undefined>) => {
    for (const [path, text] of Object.entries(more)) {
      await storage.update(path, () => (text === undefined ? undefined : Buffer.from(text)));
    }
  };
  await write(files);
  const handler = createHookHandler({ ...options, storage, state });
  const handle = (payload: object) => handler.handle({ session_id: "one", ...payload });
  return {
    storage,
    state,
    write,
    handle,
    read: async (path: string) => Buffer.from((await storage.read(path)) ?? []).toString(),
    /** Handles the payloads in turn, and returns the last result. A fault fails the test. */
    async send(...payloads: object[]) {
      const results = [];
      for (const payload of payloads) results.push(await handle(payload));
      const [fault] = results.flatMap(({ faults }) => faults);
      if (fault) throw new Error(`${fault.code}: ${fault.message}`);
      return results[results.length - 1];
    },
  };
}
