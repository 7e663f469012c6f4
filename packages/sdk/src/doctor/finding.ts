import type { Diagnostic } from "@mem/core";

/** One line of `mem doctor`. Every warning and error says how to mend it. */
export type Finding =
  { status: "ok"; message: string } | { status: "warning" | "error"; code: string; message: string; fix: string };

const MOST_LISTED = 10;

export function ok(message: string): Finding {
  return { status: "ok", message };
}

export function warning(code: string, message: string, fix: string): Finding {
  return { status: "warning", code, message, fix };
}

export function failure(code: string, message: string, fix: string): Finding {
  return { status: "error", code, message, fix };
}

/** A finding for each of the first few problems, and one for the rest. */
export function listed(problems: readonly Diagnostic[], toFinding: typeof warning, fix: string): Finding[] {
  const findings = problems
    .slice(0, MOST_LISTED)
    .map(({ file, line, code, message }) => toFinding(code, `${file}${line ? `:${line}` : ""}: ${message}`, fix));
  const rest = problems.length - findings.length;
  return rest > 0 ? [...findings, toFinding("more", `${rest} more.`, fix)] : findings;
}
