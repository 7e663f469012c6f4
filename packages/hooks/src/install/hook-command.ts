import type { CommandHooks, CommandLines, HookScope, HostDefinition } from "../hosts/contract.js";
import { doubleQuoteForPosix, inEitherShell, quoteForPosix, quoteForPowerShell } from "./shell-quoting.js";

/** Where package managers put a project's commands. */
export const BIN_FOLDER = "node_modules/.bin";
/** In the home folder. It holds launchers for an installation that is neither in the project nor on PATH. */
export const LAUNCHER_FOLDER = ".local/state/mem/bin";

/** How one settings file starts the hook. */
export interface HookCommand {
  /** This installation's program and arguments. */
  command: readonly string[];
  /** Without it, `command` is registered as it is. */
  portable: boolean;
  scope: HookScope;
  binFolder: string;
  windows: boolean;
}

type Quote = (word: string) => string;

/** The lines that a host gives to its shell. */
export function hookCommandLines(host: HostDefinition, hooks: CommandHooks, options: HookCommand): CommandLines {
  const { portable, scope, windows } = options;
  const args = `--host ${host.id}${portable && scope !== "project" ? ` --scope ${scope}` : ""}`;
  if (portable && scope === "project") {
    const [posix, powershell] = searchFor(args, hooks.root, host.layout.hooksFile, options.binFolder);
    return { posix, powershell: powershell(false), either: inEitherShell(posix, powershell(true)) };
  }
  if (!windows) {
    const direct = `${options.command.map(quoteForPosix).join(" ")} ${args}${hooks.failsClosed ? " || true" : ""}`;
    const posix = portable ? runInstallation(options.command, args, quoteForPosix) : direct;
    return { posix, either: posix };
  }
  const command = options.command.map((word) => word.replaceAll("\\", "/"));
  const posix = portable
    ? runInstallation(command, args, doubleQuoteForPosix)
    : `{ ${command.map(doubleQuoteForPosix).join(" ")} ${args}; exit 0; }`;
  const powershell = (piped: boolean): string => runInstallationInPowerShell(command, args, portable, piped);
  return { posix, powershell: powershell(false), either: inEitherShell(posix, powershell(true)) };
}

/** The ways to start the hook, best first, for a host that loads a module. */
export function hookCommands({ command, portable, scope, binFolder }: HookCommand): (readonly string[])[] {
  if (!portable) return [command];
  if (scope === "project") return [[`./${binFolder}/mem-hook`], ["mem-hook"], [`~/${LAUNCHER_FOLDER}/mem-hook`]];
  return [command, ["node", ...command.slice(1)], ["mem-hook"]];
}

/** Whether a registered line runs `mem-hook`, from wherever it was installed. */
export function isMemHookLine(line: string): boolean {
  return /(?:^|[\s/\\"'])mem-hook(?:\.c?js)?["']? --host /.test(line) || binFolderIn(line) !== undefined;
}

/** The project's folder in which a shared line or module looks for mem. `undefined` for any other. */
export function binFolderIn(text: string): string | undefined {
  return /"(?:\.|\$root|\$\{\w+:-\.\})\/([\w@. /-]+)\/mem-hook"(?: mem-hook ~|\],\["mem-hook"\])/.exec(text)?.[1];
}

/** The project's copy, then the one on PATH, then the user's launcher. With none, nothing is printed and the exit code is 0. */
function searchFor(
  args: string,
  root: CommandHooks["root"],
  hooksFile: string,
  binFolder: string,
): [posix: string, powershell: (piped: boolean) => string] {
  let [findInSh, rootInSh, findInPowerShell] = ["", ".", '$root = "."'];
  if (root === "above") {
    findInSh = `root=$PWD; until [ -z "$root" ] || [ -f "$root/${hooksFile}" ]; do root=\${root%/*}; done; `;
    rootInSh = "$root";
    findInPowerShell = `$root = "$PWD"; while ($root -and !(Test-Path -LiteralPath "$root/${hooksFile}")) { $root = Split-Path $root }`;
  } else if (root) {
    rootInSh = `\${${root.variable}:-.}`;
    findInPowerShell = `$root = $env:${root.variable}; if (!$root) { $root = "." }`;
  }
  const inSh = `"${rootInSh}/${binFolder}/mem-hook" mem-hook ~/${LAUNCHER_FOLDER}/mem-hook`;
  const posix = `{ ${findInSh}for hook in ${inSh}; do command -v "$hook" >/dev/null && { "$hook" ${args}; break; }; done; exit 0; }`;
  const places = `"$root/${binFolder}/mem-hook$cmd"; ${onPath("mem-hook")}; "~/${LAUNCHER_FOLDER}/mem-hook$cmd"`;
  return [
    posix,
    (piped) =>
      `${findInPowerShell}; $cmd = if (!$IsLinux) { ".cmd" }; ${firstOf(places, `& $hook ${args}`, piped)}; exit 0`,
  ];
}

/** This installation, with the Node on PATH once its own is gone, and then any mem on PATH. */
function runInstallation([node = "", ...rest]: readonly string[], args: string, quote: Quote): string {
  const script = rest.map(quote).join(" ");
  const run = `for node in ${quote(node)} node; do command -v "$node" >/dev/null && { "$node" ${script} ${args}; exit 0; }; done`;
  return `{ [ -f ${quote(rest.at(-1) ?? node)} ] && ${run}; command -v mem-hook >/dev/null && mem-hook ${args}; exit 0; }`;
}

function runInstallationInPowerShell(
  command: readonly string[],
  args: string,
  portable: boolean,
  piped: boolean,
): string {
  const [node = "", ...rest] = command.map(quoteForPowerShell);
  const script = [...rest, args].join(" ");
  if (!portable) return `${withInput(`& ${node} ${script}`, piped)}; exit 0`;
  const own = firstOf(`${node}; ${onPath("node")}`, `& $hook ${script}`, piped);
  return `if (Test-Path -LiteralPath ${rest.at(-1) ?? node}) { ${own} }; ${firstOf(onPath("mem-hook"), `& $hook ${args}`, piped)}; exit 0`;
}

/** Only a program: PowerShell prefers npm's .ps1 shim, which its execution policy may forbid. */
function onPath(name: string): string {
  return `(Get-Command ${name} -Type Application -EA 0).Source`;
}

function firstOf(places: string, call: string, piped: boolean): string {
  return `foreach ($hook in @(${places})) { if ($hook -and (Test-Path -LiteralPath $hook)) { ${withInput(call, piped)}; exit 0 } }`;
}

function withInput(call: string, piped: boolean): string {
  return piped ? `if ($piped) { $piped | ${call} } else { ${call} }` : call;
}
