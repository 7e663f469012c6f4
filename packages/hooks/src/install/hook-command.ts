import type { Host } from "../hosts/host.js";

/** The line that a host gives to its shell. */
export function hookCommandLine(command: readonly string[], host: Host, windows: boolean): string {
  const line = [...command, "--host", host].map(windows ? quoteForWindows : quoteForPosix).join(" ");
  if (host !== "gemini") return line;
  // Gemini uses PowerShell on Windows. It also refuses the tool on an exit code above 1, as when Node was moved.
  return windows ? `& ${line}` : `${line} || true`;
}

/** Whether a registered line runs `mem-hook`, from wherever it was installed. */
export function isMemHookLine(line: string): boolean {
  return /(?:^|[\s/\\"'])mem-hook(?:\.c?js)?["']? --host /.test(line);
}

function quoteForPosix(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

function quoteForWindows(word: string): string {
  return /^[\w-]+$/.test(word) ? word : `"${word.replaceAll("\\", "/")}"`;
}
