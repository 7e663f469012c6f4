// The whole loop on a copy of ./shop, through the real `mem` and `mem-hook` commands. It touches nothing of yours.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mem-demo-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const root = join(scratch, "shop");
cpSync(new URL("shop", import.meta.url), root, { recursive: true });

function run(bin, args, input) {
  const script = fileURLToPath(new URL(`../packages/cli/bin/${bin}`, import.meta.url));
  const env = { PATH: process.env.PATH, HOME: join(scratch, "home") };
  return JSON.parse(
    execFileSync(process.execPath, [script, ...args], { cwd: root, env, input, encoding: "utf8" }) || "{}",
  );
}
const mem = (...args) => run("mem.js", [...args, "--json"]);
const hook = (event) =>
  run("mem-hook.cjs", ["--host", "claude"], JSON.stringify({ session_id: "demo", cwd: root, ...event }));
const say = (...lines) => console.log(lines.join("\n"));

const item = "specs/20260312-discount-codes";
say("\n1. A finished spec gives its lessons, each citing its source.", `   $ mem extract ${item} --yolo`);
const { candidates, review } = mem("extract", item, "--yolo");
for (const { type, title, evidence } of candidates) {
  say(`   [${type}] ${title}`, `       ${basename(evidence[0].file)}:${evidence[0].from}`);
}

const lesson = review.outcomes.find(({ title }) => title.includes("migrate reset"));
say("\n2. They are saved with triggers. We decide that this one should block, not only advise.");
say(`   ${lesson.title}`, `       fires on ${lesson.triggers.trigger_pretool}`);
mem("update", lesson.slug, "--block");

say("\n3. Weeks later an agent is about to make the same mistake.");
for (const command of ["npx prisma migrate reset --force", "npx prisma migrate status"]) {
  const reply = hook({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });
  say(
    `   ${command.padEnd(34)} ${reply.hookSpecificOutput?.permissionDecision === "deny" ? "denied, with the lesson" : "runs"}`,
  );
}

say("\n4. The agent cites the lesson in its reply, and the use is counted.");
hook({
  hook_event_name: "Stop",
  last_assistant_message: `I reset the local database instead. [memory:${lesson.title}]`,
});
for (const { slug, references } of mem("refs", "list").trackers) say(`   references: ${references}  ${slug}`);

const task = "fix the failing checkout test";
say(`\n5. Routing learns which skill works for "${task}".`);
const routed = () => mem("route", task).ranking[0].skill;
const first = routed();
say(`   By description alone: ${first}`);
for (const past of ["fix the failing cart test", "fix the failing checkout totals test"]) {
  mem("log", first, past, "--outcome", "failure");
  mem("log", "debug", past, "--outcome", "success");
}
say(`   After it failed twice where debug worked: ${routed()}\n`);
