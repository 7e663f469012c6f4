const RULE_FILES = "claude|agents|gemini|skill|rules|instructions|memory|guidelines";
const NEGATIONS = "don't|dont|do not";

/** Each pattern of `readCorrection` needs what one line here lists: a phrase from every one of its groups. */
const CUES: readonly (readonly string[])[] = [
  ["remember|memoris|memoriz|future|always|never|from now on|going forward|next time|keep in mind|as a rule"],
  ["told you|how many times|shouldn|you keep|i prefer|we prefer|we only|we use|we don|we do not"],
  [RULE_FILES, "that|when|before|only|n't|didnt|doesnt|dont|isnt|arent"],
  ["why are|why did|why do you"],
  ["stop ", "ing"],
  [`${NEGATIONS}|make sure`, "ever|anymore|any more|again|because|as that|as it|in this "],
  [NEGATIONS, " use"],
  ["use ", " not | instead of | rather than "],
];

/** A hook reads every prompt, and compiling the patterns would cost a quarter of its start-up. This compiles none. */
export function mayBeLasting(message: string): boolean {
  const text = message.toLowerCase().replaceAll("’", "'");
  return CUES.some((groups) => groups.every((group) => group.split("|").some((phrase) => text.includes(phrase))));
}
