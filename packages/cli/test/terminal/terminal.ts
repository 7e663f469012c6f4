import xterm from "@xterm/headless";
import { spawn } from "node-pty";
import { expect, onTestFinished, vi } from "vitest";
import { MEM_BIN, type Scratch } from "../../../../scripts/test-support/scratch.js";

export const KEY = {
  enter: "\r",
  down: "\u001b[B",
  space: " ",
  clearLine: "\u0015",
  ctrlC: "\u0003",
  escape: "\u001b",
};
const PATIENCE = { timeout: 60_000, interval: 20 };

/** Runs `mem` in a pseudo-terminal, and reads the screen as a terminal emulator draws it. */
export function inTerminal(project: Scratch, args: string[]) {
  const size = { cols: 120, rows: 40 };
  const emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
  const env = { ...project.env, TERM: "xterm-256color" };
  const child = spawn(process.execPath, [MEM_BIN, ...args], { ...size, cwd: project.root, env });
  let status: number | undefined;
  child.onData((data) => emulator.write(data));
  child.onExit(({ exitCode, signal }) => emulator.write("", () => (status = signal ? 128 + signal : exitCode)));
  onTestFinished(() => void (status === undefined && child.kill()));

  function screen(): string {
    const { active } = emulator.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row));
    const texts = lines.map((line) => (line.isWrapped ? "" : "\n") + line.translateToString(true));
    return texts.join("").trim();
  }

  /** The question that waits for an answer is marked ◆, or ▲ after a bad answer, and is closed by └. */
  const openQuestion = () => /^[◆▲] [^◆▲◇]*└[^\n]*$(?![\s\S])/m.exec(screen())?.[0] ?? "";

  /** Waits for a question, and gives the whole screen. */
  async function asks(question: string): Promise<string> {
    await vi.waitUntil(() => status !== undefined || openQuestion().includes(question), PATIENCE).catch(() => {});
    expect(openQuestion(), screen()).toContain(question);
    return screen();
  }

  /** Answers a question with keys, and waits for the screen to follow. */
  async function press(question: string, ...keys: string[]): Promise<void> {
    const before = await asks(question);
    child.write(keys.join(""));
    await vi.waitUntil(() => screen() !== before, PATIENCE);
  }

  return {
    asks,
    press,
    type: (question: string, text: string) => press(question, KEY.clearLine, text, KEY.enter),
    async choose(question: string, option: string): Promise<void> {
      await asks(question);
      const options = openQuestion().match(/[●○] .*/g);
      const index = options.findIndex((label) => label.slice(2).startsWith(option));
      expect(index, `"${option}" among ${options}`).not.toBe(-1);
      await press(question, KEY.down.repeat(index), KEY.enter);
    },
    /** Waits for the process to end. */
    async ends(): Promise<{ status: number; screen: string }> {
      await vi.waitUntil(() => status !== undefined, PATIENCE).catch(() => expect.fail(`It still runs:\n${screen()}`));
      return { status, screen: screen() };
    },
  };
}

export const endedWith = (status: number, text: string) => ({ status, screen: expect.stringContaining(text) });
