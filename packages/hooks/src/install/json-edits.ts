import { createScanner, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the lines around an edit. These edits undo each other byte for byte.
// An object or list that was empty before we filled it gets a blank line at its end, so that we know to leave it.

export type JsonPath = readonly (string | number)[];

const COMMA_TOKEN = 5;

/** Sets the value at `path`, making the objects on the way. An index past the end of a list appends. "" is a missing file. */
export function setValue(text: string, path: JsonPath, value: unknown): string {
  if (text === "") {
    const root = path.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
    return `${JSON.stringify(root, null, 2)}\n`;
  }
  const node = nodeAt(text, path);
  if (node) return splice(text, node.offset, endOf(node), serialize(text, value, indentAt(text, node.offset)));
  const [parentPath, key = ""] = [path.slice(0, -1), path.at(-1)];
  const parent = nodeAt(text, parentPath);
  if (!parent) return setValue(text, parentPath, typeof key === "number" ? [value] : { [key]: value });

  const label = typeof key === "number" ? "" : `${JSON.stringify(key)}: `;
  const last = parent.children?.at(-1);
  if (last && !text.slice(parent.offset, last.offset).includes("\n")) {
    return splice(text, endOf(last), endOf(last), `, ${label}${JSON.stringify(value)}`);
  }
  const outer = indentAt(text, parent.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentUnit(text);
  const item = `\n${indent}${label}${serialize(text, value, indent)}`;
  if (last) return splice(text, endOf(last), endOf(last), `,${item}`);
  return splice(text, parent.offset + 1, parent.offset + 1, `${item}\n\n${outer}`);
}

/** Removes the value at `path`, then each object or list around it that we made and this leaves empty. */
export function removeValue(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const item = node?.parent?.type === "property" ? node.parent : node;
  const parent = item?.parent;
  if (!item || !parent?.children) return text;
  const index = parent.children.indexOf(item);
  const start = text.slice(0, item.offset).trimEnd().length;
  const previous = parent.children[index - 1];
  if (previous) return withoutComma(splice(text, start, endOf(item), ""), endOf(previous));
  if (parent.children.length > 1) return splice(withoutComma(text, endOf(item)), start, endOf(item), "");

  const ending = `\n\n${indentAt(text, parent.offset)}`;
  if (text.startsWith(ending, endOf(item))) return splice(text, start, endOf(item) + ending.length, "");
  const rest = text.slice(parent.offset + 1, start) + text.slice(endOf(item), endOf(parent) - 1);
  if (rest.trim() !== "") return splice(text, start, endOf(item), "");
  if (path.length > 1) return removeValue(text, path.slice(0, -1));
  const emptied = splice(text, parent.offset, endOf(parent), "{}");
  return emptied.trim() === "{}" ? "" : emptied;
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  let node = parseTree(text);
  for (const key of path) {
    // When a key is repeated, hosts read the last.
    node =
      typeof key === "number"
        ? node?.children?.[key]
        : node?.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }
  return node;
}

/** Removes the comma that follows `offset`. A comma inside a comment is not it. */
function withoutComma(text: string, offset: number): string {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  const found = (scanner.scan() as number) === COMMA_TOKEN;
  return found ? splice(text, scanner.getTokenOffset(), scanner.getTokenOffset() + 1, "") : text;
}

function serialize(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", `\n${indent}`);
}

function indentUnit(text: string): string {
  return /^([ \t]+)"/m.exec(text)?.[1] ?? "  ";
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}
