import { maskSecrets } from "@mem/core";

const LONGEST_TEXT = 200;
/** Control characters, and those that would turn the text around them. */
const INVISIBLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Markup that we wrote. Any other value that enters a template is text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type Content = Html | string | number | false | undefined | readonly Content[];

/** A template whose values are masked, shortened and escaped. Quote every attribute. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(strings.map((literal, i) => literal.replace(/\n\s+/g, "\n") + markupOf(values[i])).join(""));
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === undefined) return "";
  if (typeof content === "number") return String(Math.round(content * 100) / 100);
  if (typeof content !== "string") return content.map(markupOf).join("");
  const characters = [
    ...maskSecrets(content)
      .slice(0, 4 * LONGEST_TEXT)
      .replace(INVISIBLE, " "),
  ];
  const text = characters.slice(0, LONGEST_TEXT).join("") + (characters.length > LONGEST_TEXT ? "…" : "");
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
