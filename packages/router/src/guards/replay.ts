import type { Run } from "@mem/core";
import { MemError } from "@mem/core/internal";
import { describeAction } from "./action.js";
import type { Scene } from "./scene.js";
import { type GuardStage, invocation } from "./stages.js";

/**
 * Builds a scene in a scratch folder and runs a guard there. Arguments: pairs of step and subject, `--`, the guard.
 * PATH holds only what the scene provides, and test commands are stand-ins, so nothing from the log is executed.
 */
const DRIVER = String.raw`
set -e
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin" "$scratch/project"
cd "$scratch/project"
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY HARNESS_REPLAY_PORT
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES=$scratch

program() {
  case $1 in ./*) target=$1 ;; *) target=$scratch/bin/$1 ;; esac
  printf '#!%s\n%s\n' "$BASH" "$2" >"$target"
  chmod +x "$target"
}
touch_file() { mkdir -p "$(dirname "./$1")" 2>/dev/null && echo line >>"./$1" 2>/dev/null || true; }

for tool in git python3 tr tail; do
  if real=$(command -v "$tool"); then program "$tool" "$(printf 'PATH=%q exec %q "$@"' "$PATH" "$real")"; fi
done

changes=() port=
while [ "$1" != -- ]; do
  case $1 in
    file) touch_file "$2" ;;
    change) touch_file "$2"; changes+=("$2") ;;
    tool) [ -e "$scratch/bin/$2" ] || program "$2" 'exit 0' ;;
    no_tool) rm -f "$scratch/bin/$2" ;;
    passing) program "$2" 'exit 0' ;;
    failing) program "$2" 'exit 1' ;;
    port) [ "$port" = busy ] || port=$2 ;;
  esac
  shift 2
done
shift

if [ -n "@{changes[*]}" ]; then
  git init --quiet --template= . && git add --all --force
  git -c user.name=mem -c user.email=mem@example.com -c gc.auto=0 commit --quiet --no-verify --allow-empty --message before
  for file in "@{changes[@]}"; do touch_file "$file"; done
fi

[ "$1" != bash ] || set -- env "PATH=$scratch/bin" "$BASH" "@{@:2}"
[ -z "$port" ] || set -- python3 -I -c '
import os, socket, subprocess, sys
spare = socket.socket()
spare.bind(("127.0.0.1", 0))
os.environ["HARNESS_REPLAY_PORT"] = str(spare.getsockname()[1])
spare.listen() if sys.argv[1] == "busy" else spare.close()
sys.exit(subprocess.call(sys.argv[2:]))
' "$port" "$@"
"$@"
`.replaceAll("@{", "${");

/** Makes a function that tells whether a script objects to a scene. Equal scenes are built once. */
export function createReplay(run: Run, stage: GuardStage, script: string): (scene: Scene) => Promise<boolean> {
  const answers = new Map<string, boolean>();
  return async (scene) => {
    const key = JSON.stringify(scene);
    let objects = answers.get(key);
    if (objects === undefined) {
      const args = ["--norc", "-c", DRIVER, "replay", ...scene.steps.flat(), "--", ...invocation(stage, script)];
      // A logged command may have been cut short inside its quotes, so each is read by itself.
      const { files, commands = [] } = scene.action ?? {};
      const { exitCode, stdout, stderr } = await run("bash", args, { input: describeAction({ files }, commands) });
      objects = exitCode === 1 && /^HARNESS_(?:BLOCK|WARN)/m.test(stdout);
      if (!objects && !(exitCode === 0 && stdout.includes("HARNESS_OK"))) {
        const reason = stderr.trim().split("\n").at(-1) || `exit code ${exitCode}`;
        const message = `Cannot try the ${stage} guard on past runs (${reason}). It needs bash, git and python3, and a writable temporary folder.`;
        throw new MemError("replay_failed", message);
      }
      answers.set(key, objects);
    }
    return objects;
  };
}
