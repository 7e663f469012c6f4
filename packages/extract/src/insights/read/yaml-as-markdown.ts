const ENTRY = /^(\s*)(- +)?(?:([\w-]+):(?: +|$))?(.*)$/;
const FEWEST_WORDS = 6;

/**
 * The sentences of a state file or front matter, line for line: keys become headings or labels, and prose becomes
 * list items. It works on lines because a file that is not valid YAML still holds its notes.
 */
export function yamlAsMarkdown(lines: readonly string[]): string[] {
  let scalarIndent: number | undefined;
  return lines.map((line) => {
    const [, spaces = "", dash = "", key, value = ""] = ENTRY.exec(line) ?? [];
    if (scalarIndent !== undefined && (line === "" || spaces.length > scalarIndent)) return line.trim();
    scalarIndent = /^[|>][+-]?$/.test(value) ? spaces.length + (key ? dash.length : 0) : undefined;
    const label = key?.replace(/[_-]/g, " ") ?? "";
    if (line === "---") return "######";
    if (scalarIndent !== undefined || (key && value === "")) return key ? `###### ${label}` : "";
    if (value.startsWith("#") || value.split(" ").length < FEWEST_WORDS) return "";
    const prose = value.replace(/^(["'])(.*)\1$/, "$2").replaceAll('\\"', '"');
    return key ? `- **${label}**: ${prose}` : `- ${prose}`;
  });
}
