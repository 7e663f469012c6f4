import type { Model } from "@mem/extract";
import { type AgentModelOptions, createAgentModel } from "@mem/sdk";
import { Option } from "commander";
import type { Context } from "../context.js";

/** A value of `--ask`. */
export type Agent = AgentModelOptions["host"];

const AGENTS: readonly Agent[] = ["claude", "codex", "gemini"];

/** `--ask <agent>`. The task finishes the sentence "let your installed agent …". */
export function askOption(task = "say when each rule applies"): Option {
  return new Option("--ask <agent>", `let your installed agent ${task}`).choices(AGENTS);
}

export function modelFromAsk(host: Agent | undefined, { env }: Pick<Context, "env">): Model | undefined {
  return host && createAgentModel({ host, env });
}
