import { MemError } from "@mem/core/internal";

/** The longest delay that a timer takes. */
const LARGEST = 2 ** 31 - 1;

export function checkWholeNumber(name: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least && value <= LARGEST) return;
  throw new MemError("invalid_argument", `${name} must be a whole number from ${least} to ${LARGEST}, not ${value}.`);
}
