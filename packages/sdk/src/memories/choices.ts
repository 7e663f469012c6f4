import type { Memory } from "@mem/core";
import { STOP_WORDS } from "@mem/core/internal/text";
import type { Lesson } from "@mem/extract";
import { createMatcher } from "@mem/triggers";
import { parseExample } from "@mem/triggers/internal";
import { rivalsOf, ruleOf } from "@mem/triggers/internal/joined";
import { blocks } from "./entry.js";

const REASON = /[:;(—]|[.!](?:\s|$)|\b(?:because|since|as it|so that)\b/i;
const AGAINST = /^(?:not|never|no|dont|avoid|from|instead|over|than)$/;
const FOR = /^(?:use|uses|using|prefer|to|,)$/;
/** What a sentence can say besides the tools and still be about the whole project. */
const GENERAL =
  /^(?:mov|switch|migrat|install|add|run|manag|packag|dependenc|project|repo|monorepo|workspace|always|only|now|here|every|exclusively|rather|longer|anymore|please|python|node|js)/;

/** The tools that a lesson chooses for the whole project, as in "We moved to bun". "Use bun for scripts" chooses none. */
export function chosenTools({ title, description = "" }: Lesson): string[] {
  return [...new Set([title, description].flatMap(chosenIn))];
}

function chosenIn(text: string): string[] {
  const words =
    (text.split(REASON)[0] ?? "")
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[\p{L}\p{N}-]+|,/gu) ?? [];
  const chosen: string[] = [];
  let isAgainst = false;
  for (const [place, word] of words.entries()) {
    if (rivalsOf(word).length > 0) chosen.push(...(isAgainst ? [] : [word]));
    else if (AGAINST.test(word)) isAgainst = true;
    else if (FOR.test(word))
      isAgainst &&=
        word === ","
          ? rivalsOf(words[place + 1] ?? "").length > 0
          : AGAINST.test(words[place - 1] ?? "") || words[place - 1] === "longer";
    else if (!STOP_WORDS.has(word) && !GENERAL.test(word)) return [];
  }
  return chosen;
}

/** The tool that a block prescribes: the one that it names, if it refuses to let this other tool install. */
export function toolOrderedBy(memory: Memory, instead: string): string | undefined {
  if (!blocks(memory)) return undefined;
  const { agent, ...rule } = ruleOf(memory).memory;
  const matcher = createMatcher([rule]);
  const refuses = (tool: string): boolean => matcher.match(parseExample(`Bash: ${tool} install`)).length > 0;
  const prose = `${memory.title} ${memory.description} ${memory.body}`;
  const rivals = rivalsOf(instead);
  return [instead, ...rivals].some(refuses)
    ? rivals.find((tool) => mentions(prose, tool) && !refuses(tool))
    : undefined;
}

export function mentions(text: string, word: string): boolean {
  return text
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .includes(word.toLowerCase());
}
