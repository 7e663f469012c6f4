import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { dim, render, throughAnsi } from "./style.js";

function widthOf(text: string): number {
  return stringWidth(render(text, false));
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
  const wrapped = throughAnsi(line.slice(lead.length), (ansi) => wrapAnsi(ansi, Math.max(1, columns - lead.length)));
  return lead + wrapped.replaceAll("\n", `\n${" ".repeat(lead.length)}`);
}
