import { STOP_WORDS } from "@mem/core/internal/text";
import { findCommands } from "./commands.js";
import { isFiller } from "./common-words.js";
import { RIVALS } from "./programs.js";
import { splitSentences } from "./sentences.js";

/** The tools that a note chooses among their rivals, such as pnpm in "Use pnpm here". */
export function chosenTools(title: string, details: string): string[] {
  const chosen = splitSentences(title, details).flatMap((sentence) =>
    findCommands([sentence]).filter(({ words: [program = "", ...rest], stance }) => {
      if (stance !== "prefer" || rest.some((word) => !word.startsWith("-")) || rivalsOf(program).length === 0)
        return false;
      // "Use the npm registry" chooses a registry.
      const next = new RegExp(`\\b${program}\`? ([a-z]+)`, "i").exec(sentence.text)?.[1]?.toLowerCase();
      return next === undefined || STOP_WORDS.has(next) || isFiller(next);
    }),
  );
  return [...new Set(chosen.map(({ words: [program = ""] }) => program))];
}

export function rivalsOf(tool: string): string[] {
  return RIVALS.find((group) => group.includes(tool))?.filter((rival) => rival !== tool) ?? [];
}
