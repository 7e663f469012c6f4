// Installs a pinned copy of the Claude Agent SDK, then tests it with no network but loopback. Linux only.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const VERSION = "0.3.358";

const cache = process.env.MEM_CLIENTS_CACHE || join(tmpdir(), `mem-test-clients-${process.getuid?.()}`);
const folder = join(cache, `claude-agent-sdk_${VERSION}`);
if (!existsSync(join(folder, "installed"))) {
  mkdirSync(folder, { recursive: true });
  const dependencies = { "@anthropic-ai/claude-agent-sdk": VERSION };
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies }));
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder, stdio: "inherit" });
  writeFileSync(join(folder, "installed"), "");
}

// The process namespace ends whatever the client leaves running.
const isolate = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"];
const withLoopback = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
const vitest = [process.execPath, join(import.meta.dirname, "../../../../node_modules/vitest/vitest.mjs"), "run"];
execFileSync(
  "unshare",
  [...isolate, ...withLoopback, ...vitest, "--root", import.meta.dirname, ...process.argv.slice(2)],
  {
    stdio: "inherit",
    env: {
      PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin`,
      HOME: folder,
      MEM_CLIENTS: folder,
      MEM_OUTER_NETWORK: readlinkSync("/proc/self/ns/net"),
    },
  },
);
