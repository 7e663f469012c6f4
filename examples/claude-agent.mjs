// An agent on the Claude Agent SDK, with the memory of the current folder. It needs @anthropic-ai/claude-agent-sdk and a key.
// Run it twice: what went wrong the first time is in the second briefing.  node claude-agent.mjs "Check the engine"
import { createSdkMcpServer, query } from "@anthropic-ai/claude-agent-sdk";
import { createMem } from "@mem/sdk";
import { memoryTools, withMemory } from "@mem/sdk/claude-agent-sdk";

const mem = createMem({ dir: "." });

const options = withMemory(mem, {
  mcpServers: { mem: createSdkMcpServer({ name: "mem", tools: memoryTools(mem) }) },
  allowedTools: ["Bash", "mcp__mem"],
  // Hooks that `mem install` put in the settings would say everything a second time.
  settingSources: [],
});

for await (const message of query({ prompt: process.argv[2] ?? "What do you remember about this project?", options })) {
  if (message.type === "result") console.log(message.result);
}
