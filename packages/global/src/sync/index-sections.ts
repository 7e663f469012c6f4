const HEADING = /^#{1,6}[ \t]+/;
const FENCE = /^\s{0,8}(?:```|~~~)/;
const LIST_MARK = /^\s{0,8}(?:[-*+]|\d{1,4}\.)[ \t]{1,8}/;
/** A link, `[[name]]` or file name at the start of a line. */
const POINTER = /^[*`]{0,2}(?:\[[^\]]{0,300}\]\([^)]{1,300}\.md>?\)|\[\[|\S{1,300}\.md[*`]{0,2}(?:$|:| [-–—]))/i;
const LONGEST_DESCRIPTION = 200;

/**
 * What a `MEMORY.md` says itself, one note for each heading. Its lines that point to other notes are left out,
 * because those notes are read from their own files.
 */
export function indexSections(text: string): { title: string; description: string; body: string }[] {
  let section = { title: "MEMORY", lines: [] as string[] };
  const sections = [section];
  let fenced = false;
  for (const line of text.split("\n")) {
    if (FENCE.test(line)) fenced = !fenced;
    if (!fenced && HEADING.test(line)) {
      section = { title: line.replace(HEADING, "").trim(), lines: [] };
      sections.push(section);
    } else if (fenced || !POINTER.test(line.replace(LIST_MARK, ""))) section.lines.push(line);
  }
  return sections
    .map(({ title, lines }) => ({ title, body: lines.join("\n").trim() }))
    .filter(({ body }) => body !== "")
    .map(({ title, body }) => ({ title, description: firstLine(body), body }));
}

export function firstLine(body: string): string {
  return (body.split("\n", 1)[0] ?? "").replace(HEADING, "").replace(LIST_MARK, "").slice(0, LONGEST_DESCRIPTION);
}
