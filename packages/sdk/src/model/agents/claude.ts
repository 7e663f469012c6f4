import { isRecord } from "@mem/core/internal";
import type { Agent } from "./agent.js";
import { jsonOutput, textAt } from "./json-output.js";

export const claude: Agent = {
  name: "Claude Code",
  login: "Run `claude auth login`",

  prepare: ({ systemFile }) => ({
    args: [
      ...["--print", "--output-format", "json", "--system-prompt-file", systemFile],
      // Safe mode drops hooks, plugins and CLAUDE.md. So does --bare, but that also drops the user's login.
      ...["--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
    ],
    // Otherwise an @path in the prompt sends that file along, with no tool call.
    env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
  }),

  read({ stdout }) {
    // With `verbose` in the user's settings, the result is the last of a list of messages.
    const result = [jsonOutput(stdout)].flat().at(-1);
    const text = textAt(result, "result");
    return isRecord(result) && result.is_error ? { error: text ?? textAt(result, "subtype") } : { reply: text };
  },
};
