import type { Cause } from "@mem/core/internal/experience";
import { DOMAIN_FOLDERS } from "../log/signature.js";

const changedFiles = (
  ownFiles: readonly string[],
): string => `# The uncommitted files, each ending in a zero byte, without mem's own.
changed_files() {
  {
    quiet_git diff --name-only -z --relative HEAD || quiet_git diff --name-only -z --relative --cached
    [ "\${1-}" = tracked ] || quiet_git ls-files -z --others --exclude-standard
  } | while IFS= read -r -d '' file; do
    case $file in ${ownFiles.map((path) => `${quoted(path)} | ${quoted(path)}/*`).join(" | ")} | */scripts/harness/*) ;; *) printf '%s\\0' "$file" ;; esac
  done
}

quiet_git() {
  git -c core.fsmonitor=false --no-optional-locks "$@" 2>/dev/null
}`;

/** One shell function for each kind of cause. Its subject arrives as arguments and is never evaluated. */
const FUNCTIONS: Partial<Record<Cause["kind"], string>> = {
  missing_tool: `missing_tool() {
  command -v -- "$1" >/dev/null 2>&1 || [ -x "node_modules/.bin/$1" ] || [ -x ".venv/bin/$1" ] ||
    fail "$1 is not installed." "Install $1, or add it to PATH."
}`,
  missing_file: `missing_file() {
  [ -e "./$1" ] || fail "$1 is missing." "Create or restore $1 first."
}`,
  dirty_tree: `dirty_tree() {
  [ -z "$(changed_files tracked | tr '\\0' x)" ] || fail "There are uncommitted changes." "Commit or stash them first."
}`,
  port_in_use: `# This only tries to take the port, and connects to nothing. A replay stands in a spare port for the real one.
port_in_use() {
  python3 -I -c '
import errno, socket, sys
for family, host in ((socket.AF_INET, "127.0.0.1"), (socket.AF_INET6, "::1")):
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, int(sys.argv[1])))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(3)
' "\${HARNESS_REPLAY_PORT:-$1}" 2>/dev/null
  [ $? -ne 3 ] || fail "Port $1 is in use." "Stop what is listening on it, or use another port."
}`,
  cross_domain: `cross_domain() {
  local file folder domains=" " count=0
  while IFS= read -r -d '' file; do
    while [[ $file == */* ]]; do
      folder=\${file%%/*} file=\${file#*/}
      case $folder in
        ${DOMAIN_FOLDERS.containers.join(" | ")}) continue ;;
        .* | ${DOMAIN_FOLDERS.support.join(" | ")}) ;;
        *) [[ $domains == *" $folder "* ]] || { domains+="$folder "; count=$((count + 1)); } ;;
      esac
      break
    done
  done < <(changed_files | tr A-Z a-z)
  [ "$count" -le 1 ] || fail "Cross-domain change detected ($count domains:\${domains% })." \\
    "Map the dependencies between them first, then take one domain at a time."
}`,
  check_failed: `check_failed() {
  local output
  output=$(CI=1 "$@" 2>&1 </dev/null) && return
  fail "$* fails." "Make it pass before finishing."
  printf '%s\\n' "$output" | tail -n 20 >&2
}`,
  missing_change: `missing_change() {
  local file
  while IFS= read -r -d '' file; do
    case /$file/ in */"$1"/*) return ;; esac
  done < <(
    # With nothing uncommitted, the work is in the last commit.
    if [ -n "$(changed_files | tr '\\0' x)" ]; then changed_files; else quiet_git diff --name-only -z --relative HEAD~ HEAD; fi
  )
  fail "$1 was not changed." "Update $1 before finishing."
}`,
};
const NEEDS_GIT: ReadonlySet<string> = new Set(["dirty_tree", "cross_domain", "missing_change"]);

export function shellScript(
  stage: "pre_check" | "post_verify",
  checks: readonly { cause: Cause; note: string }[],
  ownFiles: readonly string[],
): string {
  const kinds = [...new Set(checks.map(({ cause }) => cause.kind))];
  const [meaning, marker] =
    stage === "pre_check" ? ["before the skill; exit 1 blocks it", "BLOCK"] : ["after the skill; exit 1 warns", "WARN"];
  return [
    `#!/bin/bash\n# Runs in the project's root ${meaning}.\nstatus=0`,
    `fail() {\n  printf 'HARNESS_${marker}: %s\\nHARNESS_SUGGEST: %s\\n' "$1" "$2"\n  status=1\n}`,
    ...(kinds.some((kind) => NEEDS_GIT.has(kind)) ? [changedFiles(ownFiles)] : []),
    ...kinds.map((kind) => FUNCTIONS[kind]),
    ...checks.map(({ cause, note }) => `# ${note}\n${[cause.kind, ...argumentsOf(cause).map(quoted)].join(" ")}`),
    '[ "$status" -ne 0 ] || echo HARNESS_OK\nexit "$status"\n',
  ].join("\n\n");
}

function argumentsOf({ kind, subject }: Cause): string[] {
  if (subject === undefined) return [];
  return kind === "check_failed" ? subject.split(" ") : [subject];
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
