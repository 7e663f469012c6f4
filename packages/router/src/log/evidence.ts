import type { Experience } from "@mem/core/internal/experience";

/** People also move on from a result that they have not checked, or have given up on. */
const MOVED_ON = 0.4;

/** How much a run's outcome counts in routing, from 0 to 1. A success counts for less if the user only moved on. */
export function evidenceWeight({ status, signals }: Pick<Experience, "status" | "signals">): number {
  const isConfirmed = signals.userPraised || signals.qualityGatePassed;
  return status === "success" && signals.userProceeded && !isConfirmed ? MOVED_ON : 1;
}
