import { MemError } from "@mem/core";
import type { ModelRequest } from "@mem/extract";
import type { Environment } from "../machine.js";

export async function runAgent(host: string, _env: Environment, _request: ModelRequest): Promise<string> {
  throw new MemError("model_failed", `${host} cannot be asked yet.`);
}
