import { MemError } from "@mem/core";
import type { Model } from "@mem/extract";
import type { Environment } from "../machine.js";

/** Options of `createAgentModel`. */
export interface AgentModelOptions {
  /** Claude Code, Codex or Gemini CLI. It is found on `PATH` under this name. */
  host: "claude" | "codex" | "gemini";
  /** The environment that the agent runs with. Default: `process.env`. */
  env?: Environment;
}

/**
 * A `Model` that asks the user's installed coding agent, with the login that it already has. Each call runs it
 * headless in an empty folder, without tools, MCP servers or hooks. The agent sets its own limit on output tokens.
 *
 * @example
 * ```ts
 * import { createAgentModel, createMem } from "@mem/sdk";
 *
 * const mem = createMem({ dir: ".", model: createAgentModel({ host: "claude" }) });
 * ```
 */
export function createAgentModel({ host, env = process.env }: AgentModelOptions): Model {
  if (!["claude", "codex", "gemini"].includes(host))
    throw new MemError("invalid_argument", `mem cannot ask "${host}". Choose claude, codex or gemini.`);
  // Loaded on first use, so that importing the SDK stays quick.
  return async (request) => (await import("./run-agent.js")).runAgent(host, env, request);
}
