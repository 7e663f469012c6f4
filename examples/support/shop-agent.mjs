// For the demo: a throwaway copy of ../shop with a home folder of its own, and a scripted agent that works in it.
// The agent sends `mem-hook` the events that Claude Code would.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mem-demo-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const root = join(scratch, "shop");
cpSync(new URL("../shop", import.meta.url), root, { recursive: true });
const env = { PATH: process.env.PATH, HOME: join(scratch, "home"), npm_config_update_notifier: "false" };
const inShop = { cwd: root, env, encoding: "utf8" };

function runBin(bin, args, input) {
  const script = fileURLToPath(new URL(`../../packages/cli/bin/${bin}`, import.meta.url));
  return JSON.parse(execFileSync(process.execPath, [script, ...args], { ...inShop, input }) || "{}");
}

export const mem = (...args) => runBin("mem.js", [...args, "--json"]);

export function conversation(id) {
  function send(hook_event_name, fields) {
    const event = JSON.stringify({ session_id: id, cwd: root, hook_event_name, ...fields });
    return runBin("mem-hook.cjs", ["--host", "claude"], event).hookSpecificOutput ?? {};
  }
  function before(tool_name, tool_input) {
    const reply = send("PreToolUse", { tool_name, tool_input });
    const told = reply.permissionDecisionReason ?? reply.additionalContext ?? "";
    return { isBlocked: reply.permissionDecision === "deny", lesson: /<memory>\n(.*)/.exec(told)?.[1] ?? "nothing" };
  }

  return {
    /** The title of the first lesson that the conversation starts with. */
    briefing: /^- (.*?)(?: — |$)/m.exec(send("SessionStart").additionalContext ?? "")?.[1] ?? "nothing",
    beforeEdit: (path) => before("Edit", { file_path: join(root, path) }),
    beforeCommand: (command) => before("Bash", { command }),
    /** Really runs the command, and says how it went. */
    run(command) {
      if (before("Bash", { command }).isBlocked) return `${command}  → blocked`;
      const { status, stdout, stderr } = spawnSync(command, { ...inShop, shell: true });
      const call = { tool_name: "Bash", tool_input: { command } };
      if (status === 0) send("PostToolUse", { ...call, tool_response: { stdout, stderr } });
      else send("PostToolUseFailure", { ...call, error: `Exit code ${status}\n${stderr}` });
      return `${command}  → ${status === 0 ? "works" : `fails: ${stderr.split("\n")[0]}`}`;
    },
    end: () => send("Stop"),
  };
}
