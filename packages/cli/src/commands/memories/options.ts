import type { MemoryScope, MemoryType, When } from "@mem/core";
import { isMemoryType, MEMORY_TYPES } from "@mem/core/internal";
import { parseYamlMap } from "@mem/core/internal/formats";
import { type Command, InvalidArgumentError } from "commander";

/** Parses `--type`. */
export function memoryType(value: string): MemoryType {
  const type = value.trim().toLowerCase();
  if (isMemoryType(type)) return type;
  throw new InvalidArgumentError(`Use one of ${MEMORY_TYPES.join(", ")}.`);
}

/** The scope that `--agent` names. */
export function agentScope(agent: string | undefined): MemoryScope {
  return agent === undefined ? "base" : `agents/${agent}`;
}

const WHEN_HELP = `
A condition names a moment in plain text, never in regexes:
  --when 'runs: git push -f'           that program with those arguments, in any order
  --when 'edits: src/**/*.ts'          a write to such a path
  --when 'asks: release notes'         a prompt with all those words
  --when 'fails: EACCES'               a call whose output has that text
  --when always                        the start of each conversation
  --when '{"runs": ["cargo update"], "unless": ["--precise"]}'
"containing" and "unless" narrow runs and edits.`;

/** The flags that say when a memory fires. */
export function takesTriggers(command: Command): Command {
  return command
    .option(
      "--when <condition>",
      "when it fires; give one for each trigger, as they replace any that it has (default: the commands and files that it names)",
      addCondition,
    )
    .option("--block", "refuse the calls that it fires on")
    .option("--triggers", "also fire on its key words in a prompt; fails if no trigger can be derived")
    .option("--no-triggers", "derive no triggers, so that only search finds it")
    .addHelpText("after", WHEN_HELP);
}

/** Parses one `--when`. The SDK checks what it says. */
function addCondition(typed: string, earlier?: When): When {
  const when = parseCondition(typed.trim());
  return earlier === undefined ? when : [earlier, when].flat();
}

function parseCondition(text: string): When {
  if (text === "always") return { always: true };
  const [, key, literal = ""] = /^(runs|edits|asks|fails)\s*[:=]\s*(?![\s[])(.*)$/s.exec(text) ?? [];
  if (key) return { [key]: [literal.replace(/^(["'])([^"']*)\1$/, "$2")] };
  try {
    // JSON is YAML too, and a shell may have taken its quotes away.
    const { when } = parseYamlMap(/^[[{]/.test(text) ? `when: ${text.replace(/\s*\n\s*/g, " ")}` : `when: {${text}}`, {
      file: "--when",
    }).data;
    if (/:/.test(text)) return when as When;
  } catch {
    // The advice below says more than the parser would.
  }
  throw new InvalidArgumentError(`Write it as 'runs: npm install', or as JSON such as '{"edits": ["*.lock"]}'.`);
}
