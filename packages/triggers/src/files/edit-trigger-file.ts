import { foldKey } from "@mem/core/internal";
import { fieldOf } from "./field-table.js";
import { formatField, formatWhen } from "./format-trigger-memory.js";
import { readFrontMatter } from "./front-matter.js";
import { winningEntries } from "./parse-trigger-memory.js";
import { withoutComment } from "./values.js";

/** Sets one front matter key, or removes it for `undefined`. Every other line stays, and so do the key's comments. */
export function setField(text: string, path: string, key: string, value: unknown): string {
  const lines = text.split("\n");
  const { entries } = readFrontMatter(text, path);
  const entry = winningEntries(entries).find((each) => foldKey(each.key) === foldKey(key));
  const kind = fieldOf(key)?.kind ?? (Array.isArray(value) ? "examples" : "text");
  const spelled = Array.isArray(value) ? value.map(String) : String(value);
  const written = value === undefined ? [] : key === "when" ? [formatWhen(value)] : formatField(key, spelled, kind);
  if (!entry) return lines.toSpliced(entries.at(-1)?.lastLine ?? 1, 0, ...written).join("\n");

  const old = lines.slice(entry.line - 1, entry.lastLine);
  const comments = old.flatMap((line, i) => {
    const typed = (i === 0 ? line.slice(line.indexOf(":") + 1) : line.replace(/^\s*-\s/, "")).trim();
    const comment = typed.startsWith("#") ? typed : typed.slice(withoutComment(typed, kind).length).trim();
    return comment === "" ? [] : [comment];
  });
  const indent = old[0]?.slice(0, entry.indent) ?? "";
  const replacement = [...comments, ...written].map((line) => indent + line);
  const edited = lines.toSpliced(entry.line - 1, old.length, ...replacement).join("\n");
  // A key that was set twice would come back with its earlier value.
  return value === undefined ? setField(edited, path, key, undefined) : edited;
}

export function setBody(text: string, body: string): string {
  const lines = text.split("\n");
  const opening = lines.findIndex((line) => line.trim() !== "");
  const closing = lines.findIndex((line, i) => i > opening && line.trimEnd() === "---");
  return `${[...lines.slice(0, closing + 1), "", body.trim()].join("\n").trimEnd()}\n`;
}
