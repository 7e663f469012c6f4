import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "./measure.js";

type Random = (limit: number) => number;

const CWD = "/home/user/shop";
const WORDS = "order cart price stock invoice refund parcel coupon ledger basket supplier address total rate".split(
  " ",
);
const PROMPTS = [
  "Add a test for the refund of a partly shipped order",
  "Why is the invoice total off by a cent?",
  "No, we always keep prices in cents here, never floats",
  "Rename the coupon module and fix its imports",
  "Looks good, commit it",
];
/** A command, how it fails, and the command that works. */
const MISTAKES = [
  ["npm install", 'npm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:"', "pnpm install"],
  ["python scripts/seed.py", "bash: python: command not found", "python3 scripts/seed.py"],
  ["pytest tests/ledger", "ModuleNotFoundError: No module named 'ledger'", "uv run pytest tests/ledger"],
  ["make migrate", "make: *** No rule to make target 'migrate'.  Stop.", "make -C database migrate"],
  ["pnpm lint --fix-all", "error: unknown option '--fix-all'", "pnpm lint --write"],
] as const;

/** Writes invented Claude Code transcripts of about this size in all, the same each time. Returns their paths. */
export function writeTranscripts(folder: string, megabytes: number): string[] {
  mkdirSync(folder, { recursive: true });
  const random = seededRandom(15);
  const paths: string[] = [];
  for (let left = megabytes * 1024 * 1024; left > 0; ) {
    // Most conversations are short, and a few long ones hold much of the text.
    const size = Math.min(left, random(20) === 0 ? 8_000_000 : 100_000 + random(1_200_000));
    const { id, text } = inventConversation(paths.length, size, random);
    const path = join(folder, `${id}.jsonl`);
    writeFileSync(path, text);
    paths.push(path);
    left -= Buffer.byteLength(text);
  }
  return paths;
}

function inventConversation(number: number, size: number, random: Random): { id: string; text: string } {
  const uuid = (row: number): string =>
    `${number.toString(16).padStart(8, "0")}-0000-4000-8000-${row.toString(16).padStart(12, "0")}`;
  const pick = <Item>(items: readonly Item[]): Item => items[random(items.length)] as Item;
  const several = (count: number, make: (index: number) => string, between = "\n"): string =>
    Array.from({ length: count }, (_, index) => make(index)).join(between);
  const word = (): string => pick(WORDS);
  const prose = (words: number): string => `The ${several(words, word, " ")}.`;
  const code = (count: number): string => several(count, () => `  const ${word()} = ${word()}.get("${word()}");`);
  const lines: string[] = [];
  let written = 0;

  function add(type: string, fields: object): void {
    const row = lines.length;
    const timestamp = new Date(Date.UTC(2026, 0, 5) + number * 6 * 3_600_000 + row * 2000).toISOString();
    const place = { isSidechain: false, userType: "external", cwd: CWD, sessionId: uuid(0), gitBranch: "main" };
    const line = JSON.stringify({ parentUuid: uuid(row), ...place, type, ...fields, uuid: uuid(row + 1), timestamp });
    lines.push(line);
    written += line.length + 1;
  }

  function say(block: object): void {
    const usage = { input_tokens: 3, cache_read_input_tokens: random(90_000), output_tokens: random(900) };
    const id = `msg_${number}_${lines.length}`;
    add("assistant", { message: { id, model: "mock", type: "message", role: "assistant", content: [block], usage } });
  }

  function call(name: string, input: object, content: string, toolUseResult: unknown, is_error = false): void {
    const id = `toolu_${number}_${lines.length}`;
    say({ type: "tool_use", id, name, input });
    const result = { type: "tool_result", tool_use_id: id, content, is_error };
    add("user", { message: { role: "user", content: [result] }, toolUseResult });
  }

  const run = (command: string, stdout: string): void =>
    call("Bash", { command, description: prose(4) }, stdout, { stdout, stderr: "", interrupted: false });
  const fail = (command: string, output: string): void =>
    call("Bash", { command }, `Exit code 1\n${output}`, `Error: Exit code 1\n${output}`, true);

  function work(): void {
    const filePath = `${CWD}/src/${word()}/${word()}.ts`;
    const roll = random(100);
    if (roll < 22) {
      const content = code(10 + random(150));
      const numbered = content.split("\n").map((line, index) => `${index + 1}\t${line}`);
      call("Read", { file_path: filePath }, numbered.join("\n"), { type: "text", file: { filePath, content } });
    } else if (roll < 38) {
      const input = { file_path: filePath, old_string: code(3), new_string: code(5) };
      call("Edit", input, `The file ${filePath} has been updated.`, { filePath, originalFile: code(20 + random(120)) });
    } else if (roll < 50) run(`rg -n ${word()} src/${word()} | head -${5 + random(40)}`, code(random(30)));
    else if (roll < 58) run(`git diff --stat HEAD~${1 + random(9)} && git status --short`, ` M ${filePath}`);
    else if (roll < 68)
      run(
        `pnpm test ${word()}`,
        several(3 + random(30), () => ` ✓ ${prose(5)} ${random(90)}ms`),
      );
    else if (roll < 71) fail(`pnpm test ${word()}`, `FAIL ${filePath}\nAssertionError: expected ${random(99)} to be 0`);
    else if (roll < 73) {
      const [wrong, output, right] = pick(MISTAKES);
      fail(wrong, output);
      run(right, "Done.");
    } else if (roll < 86) say({ type: "thinking", thinking: prose(20 + random(120)), signature: "c2ln".repeat(90) });
    else say({ type: "text", text: prose(8 + random(50)) });
  }

  while (written < size) {
    add("user", { message: { role: "user", content: pick(PROMPTS) } });
    for (let left = 4 + random(40); left > 0; left--) work();
    say({ type: "text", text: prose(40) });
    add("system", { subtype: "turn_duration", durationMs: random(90_000) });
  }
  return { id: uuid(0), text: `${lines.join("\n")}\n` };
}
