import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import type { Context } from "../../context.js";
import { CRYSTALLIZE_TOOLS } from "./crystallize-tools.js";
import { EXTRACT_TOOL } from "./extract-tool.js";
import { IMPORT_TOOL } from "./import-tool.js";
import { MEMORY_TOOLS } from "./memory-tools.js";
import { SKILL_TOOLS } from "./skill-tools.js";

const INSTRUCTIONS = `This project's memory. Call remember when the user states a lasting rule, and tell them how it will come back. Call recall before work in an unfamiliar area, and record each memory that shaped your answer.
A result with the status "needs_user_input" holds a question for the user: ask them, and never answer it yourself.`;

/** Serves until the client closes standard input. */
export async function serve(context: Context, version: string, needsInit = false): Promise<void> {
  const server = new McpServer({ name: "mem", version }, { instructions: INSTRUCTIONS });
  for (const add of [...MEMORY_TOOLS, IMPORT_TOOL, EXTRACT_TOOL, ...CRYSTALLIZE_TOOLS, ...SKILL_TOOLS])
    add(server, context, needsInit);
  await server.connect(new StdioServerTransport());
}
