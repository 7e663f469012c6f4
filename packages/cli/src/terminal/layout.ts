import { dim, render } from "./style.js";

export { plural } from "@mem/core/internal";

const DOUBLE_WIDTH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uFF01-\uFF60]/gu;

/** The columns that text takes in a terminal. */
export function widthOf(text: string): number {
  const plain = render(text, false).normalize();
  return [...plain].length + (plain.match(DOUBLE_WIDTH)?.length ?? 0);
}

/** Aligned columns. The last one is not padded, so put the longest text there. */
export function table(rows: readonly (readonly string[])[], header?: readonly string[]): string {
  const lines = [...(header ? [header.map(dim)] : []), ...rows].map((row) =>
    row.map((cell) => cell.replace(/\s+/g, " ")),
  );
  const widths: number[] = [];
  for (const row of lines) {
    for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, i: number): string => cell + " ".repeat((widths[i] ?? 0) - widthOf(cell));
  return lines.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Breaks each line at spaces to fit `columns`. Continuation lines keep the indent of their first. */
export function wrap(text: string, columns: number): string {
  return text
    .split("\n")
    .map((line) => wrapLine(line, columns))
    .join("\n");
}

function wrapLine(line: string, columns: number): string {
  if (line.length <= columns / 2 || widthOf(line) <= columns) return line;
  const lead = /^ *(?:\d+\. |[-•] )?/.exec(line)?.[0] ?? "";
  const rows: string[] = [];
  let row = "";
  for (const word of line.slice(lead.length).split(" ")) {
    if (row !== "" && lead.length + widthOf(`${row} ${word}`) > columns) {
      rows.push(row);
      row = word;
    } else row = row === "" ? word : `${row} ${word}`;
  }
  return lead + [...rows, row].join(`\n${" ".repeat(lead.length)}`);
}
