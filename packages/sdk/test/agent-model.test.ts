import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createAgentModel } from "@mem/sdk";
import { describe, expect, test, vi } from "vitest";
import { fakeAgent } from "../../../scripts/test-support/fake-agent.js";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";

const PROMPT = "What is $(this) `text`?";

function ask(host, { PATH }: { PATH: string }, signal = new AbortController().signal) {
  const model = createAgentModel({ host, env: { PATH, HOME: scratchFolder() } });
  return model({ system: "Be brief.", prompt: PROMPT, maxOutputTokens: 10, signal });
}

describe.skipIf(process.platform === "win32")("createAgentModel", () => {
  test.each(["claude", "codex", "gemini"])("%s gets the prompt as input, in a folder that then goes", async (host) => {
    const agent = fakeAgent(host, 'console.log("A warning"); answer("Hello")');
    expect(await ask(host, agent)).toBe("Hello");
    expect(agent.calls()).toMatchObject([{ input: PROMPT, env: { MEM_OFF: "1" } }]);
    const [{ args, cwd }] = agent.calls();
    expect(args.join(" ")).not.toContain(PROMPT);
    expect(existsSync(cwd)).toBe(false);
    if (host === "codex") expect(args).toContain('mcp_servers={"my.server"={enabled=false}}');
  });

  test.each([
    ['console.log(\'{"is_error":true,"result":"Not logged in"}\')', "model_failed", "Run `claude auth login`"],
    ['console.error("unknown option"); process.exit(2)', "model_failed", "Claude Code failed: unknown option."],
    ['console.error("DB_PASSWORD=hunter22"); process.exit(1)', "model_failed", "DB_PASSWORD=[REDACTED]"],
    ['answer("Half"); process.kill(process.pid)', "model_failed", "Claude Code failed"],
    ['answer(" ")', "model_invalid_reply", "empty reply"],
  ])("%s is an error", async (script, code, words) => {
    const message = expect.stringContaining(words);
    await expect(ask("claude", fakeAgent("claude", script))).rejects.toMatchObject({ code, message });
  });

  test("an agent that is missing or unknown is named", async () => {
    await expect(ask("codex", { PATH: scratchFolder() })).rejects.toThrow("Codex is not installed");
    expect(() => ask("cursor", { PATH: "" })).toThrow("Choose claude, codex or gemini");
  });

  test("an abort ends the agent and what it started", async () => {
    const beats = join(scratchFolder(), "beats");
    const child = `setInterval(() => require("fs").appendFileSync(${JSON.stringify(beats)}, "."), 10); setTimeout(process.exit, 20000)`;
    const agent = fakeAgent(
      "claude",
      `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(child)}])`,
    );
    const controller = new AbortController();
    const asking = ask("claude", agent, controller.signal);
    await vi.waitFor(() => expect(existsSync(beats)).toBe(true), 10_000);
    controller.abort();
    await expect(asking).rejects.toMatchObject({ code: "model_timeout" });
    const pause = () => new Promise((resolve) => setTimeout(resolve, 150));
    await pause();
    const before = readFileSync(beats, "utf8");
    await pause();
    expect(readFileSync(beats, "utf8")).toBe(before);
  });
});
