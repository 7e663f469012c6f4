import type { MemoryScope, MemoryType } from "@mem/core";
import { isMemoryType, MEMORY_TYPES } from "@mem/core/internal";
import { InvalidArgumentError } from "commander";

/** Parses `--type`. */
export function memoryType(value: string): MemoryType {
  const type = value.trim().toLowerCase();
  if (isMemoryType(type)) return type;
  throw new InvalidArgumentError(`Use one of ${MEMORY_TYPES.join(", ")}.`);
}

/** The scope that `--agent` names. */
export function agentScope(agent: string | undefined): MemoryScope {
  return agent === undefined ? "base" : `agents/${agent}`;
}
