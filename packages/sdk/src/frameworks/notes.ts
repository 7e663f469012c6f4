const TAG = "mem-context";
const NOTE = new RegExp(`\\s*<${TAG}>[^]*?</${TAG}>`, "g");

/** Text for the model, marked so that it is not later taken for the user's words or a tool's output. */
export function asNote(text: string): string {
  return `<${TAG}>\n${text.replaceAll(`</${TAG}`, `<\\/${TAG}`)}\n</${TAG}>`;
}

export function withoutNotes(text: string): string {
  return text.includes(`</${TAG}>`) ? text.replace(NOTE, "") : text;
}
