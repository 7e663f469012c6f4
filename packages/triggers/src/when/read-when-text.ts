const TOKEN = /"(?:[^"\\]|\\.)*"|'([^']*)'|([^\s"'[\]{},:](?:[^"'[\]{},:]*[^\s"'[\]{},:])?)/g;

/** A trigger file holds `when` on one line, as JSON whose plain words need no quotes. `undefined` for anything else. */
export function readWhenText(text: string): unknown {
  if (!/^[[{]/.test(text)) return undefined;
  const json = text.replace(TOKEN, (token, single?: string, bare?: string) =>
    bare === "true" || bare === "false" || (single ?? bare) === undefined ? token : JSON.stringify(single ?? bare),
  );
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
