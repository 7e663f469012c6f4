import type { Question } from "@mem/core";

const PROCEED = { id: "proceed", label: "Proceed anyway" };
const ABORT = { id: "abort", label: "Abort" };

export function unverifiedQuestion(source: string, stateFile: string, signal: string): Question {
  return {
    id: "unverified",
    message: `Cannot confirm that ${source} is finished: it has no ${stateFile}, and ${signal}. Proceed anyway?`,
    options: [PROCEED, ABORT],
  };
}

export function tooManyChangesQuestion(
  { count, threshold }: { count: number; threshold: number },
  unitOfWork: string,
): Question {
  return {
    id: "too_many_changes",
    message: `Found ${count} changed files since ${unitOfWork} start (threshold: ${threshold}). Many changes may be unrelated to this ${unitOfWork}, which could reduce extraction quality.`,
    options: [PROCEED, { id: "increase-threshold", label: "Increase the threshold" }, ABORT],
  };
}
