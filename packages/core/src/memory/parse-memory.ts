import { type Diagnostic, fileError, toDiagnostic } from "../diagnostic.js";
import { baseName, folderOf } from "../storage/paths.js";
import { foldKey } from "../values.js";
import type { YamlFields } from "../yaml/fields.js";
import { parseFrontMatter } from "../yaml/front-matter.js";
import { isCompressedPath, scopeOf, slugOf } from "./layout.js";
import { isMemoryType, MEMORY_TYPES, type Memory, type MemoryType } from "./memory.js";

export const OWN_KEYS: ReadonlySet<string> = new Set(
  "id title description type strength created modified source tags".split(" "),
);

/** Reads one memory file. It never throws: a file that cannot be used gives one diagnostic and no memory. */
export function parseMemory(
  text: string,
  options: {
    /** Gives the slug, the scope and, where the file names none, the type. */
    path: string;
    /** Default: `memories/agents`. */
    agentMemoriesDir?: string;
  },
): { memory?: Memory; diagnostics: Diagnostic[] } {
  const { path, agentMemoriesDir = "memories/agents" } = options;
  const diagnostics: Diagnostic[] = [];
  try {
    return { memory: readMemory(text, path, agentMemoriesDir, diagnostics), diagnostics };
  } catch (error) {
    return { diagnostics: [toDiagnostic(path, error)] };
  }
}

/** Like `parseMemory`, but throws for a file that cannot be used. */
export function readMemory(
  text: string,
  path: string,
  agentMemoriesDir: string,
  diagnostics: Diagnostic[] = [],
): Memory {
  const frontMatter = parseFrontMatter(text, path);
  if (!frontMatter) {
    const message =
      'there is no YAML front matter. Start the file with a "---" line, its title and type, and another "---".';
    throw fileError("invalid_front_matter", path, message, 1);
  }
  const { fields, data, body } = frontMatter;
  const title = fields.text("title")?.trim();
  if (!title) throw fileError("invalid_field", path, 'the memory has no title. Add a "title:" line.', 1);

  // A bad date or strength should not hide the lesson itself.
  const optional = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      diagnostics.push(toDiagnostic(path, error));
      return undefined;
    }
  };

  return {
    slug: slugOf(path),
    path,
    id: optional(() => fields.text("id")),
    title,
    description: fields.text("description")?.trim() ?? "",
    type: typeOf(fields, path),
    scope: scopeOf(path, agentMemoriesDir),
    strength: optional(() => fields.count("strength")) ?? 1,
    created: optional(() => fields.day("created")),
    modified: optional(() => fields.day("modified")),
    source: optional(() => fields.text("source")),
    tags: optional(() => fields.list("tags")) ?? [],
    compressed: isCompressedPath(path),
    body: body.replace(/^\n+/, "").trimEnd(),
    fields: Object.fromEntries(Object.entries(data).filter(([key]) => !OWN_KEYS.has(foldKey(key)))),
  };
}

function typeOf(fields: YamlFields, path: string): MemoryType {
  const folder = baseName(folderOf(path)).toLowerCase();
  if (folder === "archived") return folder;
  const type = foldKey(fields.text("type") ?? "") || (isMemoryType(folder) ? folder : "idea");
  if (!isMemoryType(type)) throw fields.invalid("type", `one of ${MEMORY_TYPES.join(", ")}`);
  return type;
}
