// Installs pinned copies of the real coding agents, and PowerShell, then tests them with no network but loopback. Linux only.
// Arguments go to vitest, as in `npm run test:clients -- -t codex`.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const CLIENTS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
  "@github/copilot": "1.0.102",
};

const here = dirname(fileURLToPath(import.meta.url));
const cache = process.env.MEM_CLIENTS_CACHE || join(tmpdir(), `mem-test-clients-${process.getuid?.()}`);
const folder = join(cache, Object.values(CLIENTS).join("_"));

function run(command, args, options, advice) {
  const { status, error } = spawnSync(command, args, { stdio: "inherit", ...options });
  if (status === 0) return;
  if (advice) console.error(`${error?.message ?? `${command} failed`}. ${advice}`);
  process.exit(status ?? 1);
}

const env = { PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin` };
// The process namespace ends whatever a client leaves running.
const isolate = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
run(
  "unshare",
  [...isolate, ...withLoopback, "true"],
  { env },
  "These tests need Linux with user namespaces, util-linux and iproute2.",
);

if (!existsSync(join(folder, "installed"))) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: CLIENTS }));
  run("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder }, "No client was tested.");
  writeFileSync(join(folder, "installed"), "");
}

const powershell = join(cache, "powershell/bin/pwsh");
if (!existsSync(powershell)) {
  const create = ["create", "--yes", "--quiet", "--prefix", join(cache, "powershell"), "--channel", "conda-forge"];
  run("micromamba", [...create, "powershell"], {}, "PowerShell comes from conda-forge, which needs micromamba.");
}

const vitest = [process.execPath, join(here, "../../../../node_modules/vitest/vitest.mjs"), "run", "--root", here];
run("unshare", [...isolate, ...withLoopback, ...vitest, ...process.argv.slice(2)], {
  env: {
    ...env,
    HOME: folder,
    MEM_CLIENTS: folder,
    MEM_POWERSHELL: powershell,
    MEM_OUTER_NETWORK: readlinkSync("/proc/self/ns/net"),
  },
});
