import type { Memory } from "@mem/core";
import { describeOutdated, type Surroundings } from "@mem/hooks/internal";
import { basisOf } from "@mem/hooks/internal/parts";

/** `outdated` is set when the memory's source, or a file that it names, has changed or gone. */
export async function checkOutdated(around: Surroundings, memory: Memory): Promise<{ outdated?: string }> {
  const basis = memory.type === "archived" ? undefined : basisOf(memory);
  const outdated = basis && (await describeOutdated(around, basis));
  return outdated ? { outdated } : {};
}
