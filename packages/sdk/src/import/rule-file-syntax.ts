// Cursor's `globs: *.ts,*.tsx` is not valid YAML, so the front matter is read line by line.
const FRONT_MATTER = /^\s*---[ \t]*\n([\s\S]*?\n)?---[ \t]*(?:\n|$)/;
const SCOPE_FIELD = /^(?:paths|globs|applyTo)[ \t]*:(.*(?:\n(?:[ \t]|-[ \t]).*)*)/im;
const ALWAYS = /^alwaysApply[ \t]*:\s*["']?true/im;
const EVERYTHING = /^(?:\*|\*\*|\*\*\/\*)$/;
const MARKDOWN = /\.(?:md|mdc|markdown|txt)$|(?:^|\/)\.cursorrules$/i;
const MOST_GLOBS = 50;
const LONGEST_POINTER = 10;

/** The globs, from the project's root, that a rule file is limited to. `folder` is the one that it is for. */
export function scopeOf(text: string, folder: string): string[] {
  const fields = FRONT_MATTER.exec(text)?.[1] ?? "";
  const value = ALWAYS.test(fields) ? "" : (SCOPE_FIELD.exec(fields)?.[1] ?? "").slice(0, 10_000);
  const globs = value
    .split("\n")
    .flatMap((line) => line.replace(/(?:^|\s)#.*/, "").match(/(?:\{[^{}]*\}|[^,])+/g) ?? [])
    .map((item) => item.trim().replace(/^(?:-\s+|\[(?![\w.]+\]))?["']?(?:\.?\/)?|["']?(?:(?<!\[[\w.]+)\])?$/g, ""))
    .filter((glob) => !/^(?:|[|>][+-]?|\[|null|!.*)$/.test(glob))
    .slice(0, MOST_GLOBS);
  if (globs.length === 0 || globs.some((glob) => EVERYTHING.test(glob))) return folder === "" ? [] : [`${folder}**`];
  return globs.map((glob) =>
    folder === "" || glob.startsWith(folder) ? glob : `${folder}${glob.includes("/") ? "" : "**/"}${glob}`,
  );
}

/** The Markdown files that a rule file brings in, as written. A plain link counts only in a file that is a mere pointer. */
export function referencesOf(text: string): { path: string; line: number }[] {
  const lines = text.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]/g, "")).split("\n");
  const isPointer = lines.filter((line) => line.trim() !== "").length <= LONGEST_POINTER;
  let fence: string | undefined;
  return lines.flatMap((line, place) => {
    const marks = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    if (marks && (fence === undefined || marks.startsWith(fence))) fence = fence === undefined ? marks : undefined;
    if (marks || fence !== undefined) return [];
    const prose = line.slice(0, 5000).replace(/`[^`]*`/g, "`");
    const imports = [...prose.matchAll(/(?:^|[\s(*_])@((?:\\ |[^\s)*,;])+)/g)].map(([, path = ""]) =>
      path.replaceAll("\\ ", " ").replace(/[.:!?]$/, ""),
    );
    const links = [...prose.matchAll(/\]\((mdc:)?([^\s():#]+)(?:#[^\s()]*)?\)/g)].flatMap(([, isMdc, path = ""]) =>
      isMdc || isPointer ? path.replaceAll("%20", " ") : [],
    );
    return [...imports, ...links].filter(isMarkdown).map((path) => ({ path, line: place + 1 }));
  });
}

export function isMarkdown(path: string): boolean {
  return MARKDOWN.test(path);
}
