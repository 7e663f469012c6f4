/** `#skill: force` has no name. Both forms ignore the thresholds. */
export interface Directive {
  name?: string;
}

export const DIRECTIVE = /(?<!\S)#skill:[ \t]{0,20}([^\s<`'"]\S{0,200})/i;

/** The first `#skill: <name>` or `#skill: force` in a text. One in quotes or backticks is only a mention. */
export function parseDirective(text: string): Directive | undefined {
  const word = DIRECTIVE.exec(text)?.[1]?.replace(/[.,;:!?)`'"]+$/, "");
  if (!word) return undefined;
  return word.toLowerCase() === "force" ? {} : { name: word };
}
