import { extract } from "@mem/extract";

/** Every candidate in an item: one text, which is `notes.md`, or several by path. */
export async function lessonsIn(item: string | Record<string, string>) {
  const entries = Object.entries(typeof item === "string" ? { "notes.md": item } : item);
  const { candidates } = await extract({ files: entries.map(([path, text]) => ({ path, text })), limit: 50 });
  return candidates;
}

export async function titlesIn(item: string | Record<string, string>) {
  return (await lessonsIn(item)).map(({ title }) => title);
}
