import { findCommands } from "./commands.js";
import { findConstructs } from "./constructs.js";
import { findPaths } from "./paths.js";
import { escapeRegex, unique } from "./patterns.js";
import type { Sentence } from "./sentences.js";

const SLASH_COMMAND = /(?<![^\s`(])\/(?!tmp|etc|usr|var|api)([a-z][\w:-]*\w)(?![\w/]|\.\w)/g;

/** Specs for what `when` cannot name: MCP tools, skills, reads, the home folder and a flag of any program. */
export function otherToolSpecs(sentences: readonly Sentence[], hasMoment: boolean): string[] {
  const text = sentences.map((sentence) => sentence.text).join("\n");
  const mcpTools = (text.match(/\bmcp__[\w-]{1,120}\w/g) ?? []).map((tool) => `${tool}:`);
  const files = findPaths(sentences).flatMap(({ path, lead, stance, sentence }) => {
    const pattern = path.replace(/^~\//, "").split(/\*+/).map(escapeRegex).join(".*");
    if (sentence.headline && /\b(?:read|reading|source|open|cat|print)$/i.test(lead))
      return [`Bash:${pattern}`, `Read:${pattern}`];
    if (/\bruns?$/i.test(lead) && !hasMoment) return `Bash:${pattern}`;
    return path.startsWith("~/") && (sentence.headline || stance === "avoid")
      ? [`Edit:${pattern}`, `Write:${pattern}`]
      : [];
  });
  const skills = [...(sentences[0]?.text ?? "").matchAll(SLASH_COMMAND)].map(
    ({ 1: name }) => `Skill:\\b${name}(?![\\w-])`,
  );
  const flags = findConstructs(sentences, findCommands(sentences)).flags.map((flag) => `Bash:\\s${flag}(?![\\w-])`);
  return unique([...mcpTools, ...files, ...skills, ...(hasMoment ? [] : flags)]).slice(0, 8);
}
