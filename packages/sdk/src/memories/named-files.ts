import type { Storage } from "@mem/core";
import { readAhead } from "@mem/core/internal";
import { hashFile } from "@mem/hooks/internal";

const FILE_NAME = /(?<![\w./@~*-])(?:\.\/)?((?:[\w.@-]+\/)*[\w.@-]*\w\.[A-Za-z]\w{0,9})(?![\w/*])/g;
const MOST_TRIED = 10;
const MOST_KEPT = 3;
/** The hash of a short secret would let a reader of the repository try guesses. */
const SECRET_FILE = /(?:^|\/)\.env|\.(?:env|key|pem)$|secret|credential/i;

/** The project's files that a text names, each with the hash of its content unless only its `existence` matters. */
export async function findNamedFiles(
  storage: Storage,
  text: string,
  watches: "content" | "existence",
): Promise<Record<string, string> | undefined> {
  const paths = new Set([...text.slice(0, 4000).matchAll(FILE_NAME)].map(([, path = ""]) => path));
  const found: [string, string][] = [];
  const tried = [...paths].filter((each) => !SECRET_FILE.test(each)).slice(0, MOST_TRIED);
  const source = await readAhead(
    storage,
    tried.map((path) => ({ path })),
  ).catch(() => storage);
  for (const path of tried) {
    const bytes = await source.read(path).catch(() => undefined);
    if (bytes) found.push([path, watches === "content" ? hashFile(bytes) : ""]);
  }
  return found.length > 0 ? Object.fromEntries(found.slice(0, MOST_KEPT)) : undefined;
}

/** The front matter by which a saved lesson later knows that a file which it names has changed or gone. */
export async function namedFilesField(
  storage: Storage,
  { title, description = "" }: { title: string; description?: string },
): Promise<{ named_files?: Record<string, string> }> {
  const files = await findNamedFiles(storage, `${title}\n${description}`, "content");
  return files ? { named_files: files } : {};
}
