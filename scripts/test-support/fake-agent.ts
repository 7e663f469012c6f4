import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder, writeFiles } from "./scratch.js";

/** How a fake agent was started. */
export interface AgentCall {
  args: string[];
  input: string;
  cwd: string;
  env: Record<string, string>;
}

/**
 * A program named `host` in a folder of its own. `script` is its JavaScript, which sees `args` and `input`, and may call
 * `answer(text)` to reply as that agent does. With this `PATH`, no real agent can be found.
 */
export function fakeAgent(host: string, script: string): { PATH: string; calls(): AgentCall[] } {
  const folder = scratchFolder();
  const log = join(folder, "calls.jsonl");
  const program = `#!${process.execPath}
const fs = require("node:fs");
const [args, input] = [process.argv.slice(2), fs.readFileSync(0, "utf8")];
if (args[0] === "mcp") { console.log('[{"name":"my.server"}]'); process.exit(); }
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ args, input, cwd: process.cwd(), env: process.env }) + "\\n");
const answer = (text) => console.log(JSON.stringify({ result: text, response: text, item: { type: "agent_message", text } }));
${script}`;
  writeFiles(folder, { [host]: program, "calls.jsonl": "" });
  chmodSync(join(folder, host), 0o755);
  const lines = (): string[] => readFileSync(log, "utf8").split("\n").filter(Boolean);
  return { PATH: folder, calls: () => lines().map((line) => JSON.parse(line)) };
}
