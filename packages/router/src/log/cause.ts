import { DO_NOT } from "@mem/core/internal";
import type { Cause, Verdict } from "@mem/core/internal/experience";

const TOOL = String.raw`["'\x60]?([\w][\w.+-]{0,63})["'\x60]?`;
const PATH = String.raw`["'\x60]?([\w.@/][\w.@/+-]{0,200})["'\x60]?`;
const QUOTED_PATH = String.raw`["'\x60]([^"'\x60\n]{1,200})["'\x60]`;
const START = String.raw`(?<![\w.@/+-])`;
const NEVER = `(?:${DO_NOT}|never|must not|shouldn't|should not|not supposed to)(?: have| ever)?`;

/** Messages of common tools, and what people say. The first match wins. */
const PATTERNS: readonly [Cause["kind"], string][] = [
  ["missing_tool", `command not found: ${TOOL}`],
  ["missing_tool", `${START}${TOOL}: command not found`],
  ["missing_tool", String.raw`(?:^|\d: |sh: )(?!\w{0,30}error:)${TOOL}: not found`],
  ["missing_tool", `spawn(?:Sync)? ${TOOL} ENOENT`],
  ["missing_tool", String.raw`(?:env|make(?:\[\d{1,3}\])?): ${TOOL}: No such file`],
  ["missing_tool", `${START}${TOOL}(?: is|:) (?:not recognized as|not installed|executable file not found)`],
  ["missing_tool", `${START}${TOOL}(?:이|가)? 설치(?:되어 있지 않|되지 않|가 안)`],
  ["port_in_use", String.raw`(?:EADDRINUSE|address already in use)[^\n]{0,60}:(\d{2,5})\b`],
  ["port_in_use", String.raw`(?:port |:)(\d{2,5})\b[^\n]{0,20}(?:in use|already allocated)`],
  [
    "dirty_tree",
    "uncommitted changes|unstaged changes|local changes.{0,40} would be overwritten|working (?:tree|directory) (?:is )?(?:dirty|not clean)",
  ],
  ["missing_file", String.raw`no such file or directory[,:] (?:\w{1,10} )?${QUOTED_PATH}`],
  ["missing_file", String.raw`${START}${PATH}: (?:\[Errno 2\] )?No such file`],
  ["missing_file", `file not found: ${PATH}`],
  ["forbidden_command", String.raw`${NEVER} (?:run|use) ["\x60]([^"\x60\n]{2,100})["\x60]`],
  [
    "forbidden_path",
    `${NEVER} (?:touch|edit|modif[yi]|chang|writ)(?:e|ed|ten)? (?:to |in )?(?:the |anything in |files in )?${PATH}`,
  ],
  ["forbidden_path", `${START}${PATH} is (?:off[ -]limits|read-only|protected)`],
  ["forbidden_path", `${START}${PATH} ?(?:[은는을를]|폴더는|파일은)? ?(?:건드리지|수정하지) ?마`],
  ["missing_change", `(?:forgot to|didn't|did not) (?:update|change|write) (?:the )?${PATH}`],
  [
    "check_failed",
    String.raw`\b(?:tests?|build|lint)(?: are| is| were| was)?(?: still| left)? fail|\b[1-9]\d{0,5} fail(?:ed|ing)\b|^(?:--- )?FAIL\b|^FAILED \S{1,200}::|테스트.{0,6}실패`,
  ],
];
const PATH_KINDS: ReadonlySet<Cause["kind"]> = new Set(["missing_file", "forbidden_path", "missing_change"]);

const CHECK_COMMAND =
  /^(?:(?:npm|pnpm|yarn|bun) (?:run )?(?:test|build|lint|check|typecheck)[\w:-]*|(?:npx )?(?:vitest|jest|tsc|mocha)|(?:uv run |poetry run )?pytest|python3? -m (?:pytest|unittest)|node --test|(?:go|cargo|deno|dotnet|swift|mix|mvn|gradle|\.\/gradlew) (?:test|build|check|verify)|make (?:test|build|check|lint)|(?:bundle exec )?rspec)(?: |$)/;

let compiled: (readonly [Cause["kind"], RegExp])[] | undefined;

/** Whether this is one plain call of a well-known test, build or lint runner. Guards run no other logged command. */
export function isCheckCommand(command: string): boolean {
  return command.length <= 200 && /^[\w@%+=:,./ -]+$/.test(command) && CHECK_COMMAND.test(command);
}

/** The cause that a failed run's error or feedback names, if any. */
export function inferCause(
  run: Pick<Verdict, "error" | "feedback" | "commands" | "files" | "signals">,
): Cause | undefined {
  compiled ??= PATTERNS.map(([kind, source]) => [kind, new RegExp(source, "im")] as const);
  const text = `${run.error ?? ""}\n${run.feedback ?? ""}`.replaceAll("’", "'");
  for (const [kind, pattern] of compiled) {
    const match = pattern.exec(text);
    if (!match) continue;
    if (kind === "check_failed") return failedCheck(run.commands);
    const subject = match[1]?.replace(/\.$/, "");
    if (subject === undefined) return { kind };
    // "Don't touch anything" names no path.
    const isPath = /[./]/.test(subject) || run.files?.some((file) => file.split("/").includes(subject));
    if (isPath || !PATH_KINDS.has(kind)) return { kind, subject };
  }
  return run.signals.qualityGateFailed ? failedCheck(run.commands) : undefined;
}

function failedCheck(commands: readonly string[] = []): Cause {
  const calls = commands.flatMap((command) => command.split(/&&|[;|\n]|2>&1/)).map((call) => call.trim());
  const subject = calls.findLast(isCheckCommand);
  return { kind: "check_failed", ...(subject && { subject }) };
}
