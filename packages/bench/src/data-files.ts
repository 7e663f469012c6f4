import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";

export function readRows<Row>(...path: string[]): Row[] {
  const lines = readFileSync(join(...path), "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
}

/** Every file below a folder, in path order. */
export function readTree(folder: string): { path: string; text: string }[] {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => relative(folder, join(parentPath, name))).sort();
  return paths.map((path) => ({ path: path.split(sep).join("/"), text: readFileSync(join(folder, path), "utf8") }));
}
