import { MemError, maskSecrets } from "@mem/core";
import { CONFIG_PATH, messageOf } from "@mem/core/internal";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import type { Context } from "../../context.js";

/** With `needsInit`, a tool that writes refuses to in a project that has no config. */
export type Tool = (server: McpServer, context: Context, needsInit?: boolean) => void;

/** A tool whose result is JSON, with the field names of the matching command's `--json`. */
export function tool<Shape extends z.ZodRawShape>(
  definition: { name: string; description: string; effect: "reads" | "adds" | "may-overwrite"; input: Shape },
  run: (context: Context, input: z.output<z.ZodObject<Shape>>) => Promise<unknown>,
): Tool {
  const { name, description, effect, input } = definition;
  const annotations = {
    readOnlyHint: effect === "reads",
    destructiveHint: effect === "may-overwrite",
    openWorldHint: false,
  };
  const inputSchema: z.ZodType = z.strictObject(input);
  return (server, context, needsInit) => {
    server.registerTool(name, { description, inputSchema, annotations }, async (checked): Promise<CallToolResult> => {
      try {
        if (needsInit && effect !== "reads" && !(await context.storage.read(CONFIG_PATH)))
          throw new MemError("config_missing", "This project does not use mem yet. Ask the user to run `mem init`.");
        return result(await run(context, checked as z.output<z.ZodObject<Shape>>));
      } catch (error) {
        return {
          ...result({ error: messageOf(error), code: MemError.is(error) ? error.code : "unexpected" }),
          isError: true,
        };
      }
    });
  };
}

function result(json: unknown): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(json, maskProse) }] };
}

/** A result goes to a model, and can quote files that were written by hand. Patterns must come back as they are. */
function maskProse(key: string, value: unknown): unknown {
  if (/^(?:trigger|exclude)_/.test(key)) return value;
  if (Array.isArray(value)) return value.map((item) => (typeof item === "string" ? maskSecrets(item) : item));
  return typeof value === "string" && !/^\d+$/.test(key) ? maskSecrets(value) : value;
}
