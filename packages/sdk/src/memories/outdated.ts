import type { Memory } from "@mem/core";
import { type Dependencies, describeOutdated } from "@mem/hooks/internal";
import { basisOf } from "@mem/hooks/internal/handlers";

/** `outdated` is set when the memory's source, or a file that it names, has changed or gone. */
export async function checkOutdated(deps: Dependencies, memory: Memory): Promise<{ outdated?: string }> {
  const basis = memory.type === "archived" ? undefined : basisOf(memory);
  const outdated = basis && (await describeOutdated(deps, basis));
  return outdated ? { outdated } : {};
}
