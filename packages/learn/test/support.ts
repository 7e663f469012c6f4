import { createLearner, type Step } from "@mem/learn";
import { parseShell } from "@mem/triggers/internal";

type Draft = Record<string, unknown>;

const shell = (command: string, output: string, error: boolean) => ({
  role: "tool",
  name: "Bash",
  input: { command },
  output,
  error,
});
export const fails = (command: string, output: string) => shell(command, `Exit code 1\n${output}`, true);
export const runs = (command: string, output = "done") => shell(command, output, false);
export const edits = () => ({ role: "tool", name: "Edit", input: { file_path: "a.ts" }, output: "", error: false });
export const says = (text: string) => ({ role: "user", text });

export function conversation(number: number, steps: Draft[]) {
  const at = (line: number) => new Date(Date.UTC(2026, 0, 1 + number, 0, 0, line)).toISOString();
  return {
    id: `c${number}`,
    steps: steps.map((step, line) => ({ ...step, id: `${number}.${line}`, at: at(line) }) as Step),
  };
}

export async function learnFrom(...conversations: Draft[][]) {
  const learner = createLearner({ parseShell });
  for (const [number, steps] of conversations.entries()) await learner.read(conversation(number, steps));
  return learner;
}

export const lessonsFrom = async (...conversations: Draft[][]) => (await learnFrom(...conversations)).lessons();
