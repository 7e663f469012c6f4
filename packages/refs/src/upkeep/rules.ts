import { MemError, type Memory, maskSecrets, type Storage } from "@mem/core";
import { baseName, oneLine } from "@mem/core/internal";
import { quoteYaml } from "@mem/core/internal/formats";

/** Where and how to write a rule. */
export interface RuleOptions {
  host: "claude" | "cursor";
  /** Globs of the files that the rule is for. Default: it always applies. */
  paths?: readonly string[];
  /** Writes it even if the memory is not over `promotionToRuleThreshold`. Default: `false`. */
  force?: boolean;
}

const HOSTS = {
  claude: { folder: ".claude/rules", suffix: ".md", frontMatter: claudeFrontMatter },
  cursor: { folder: ".cursor/rules", suffix: ".mdc", frontMatter: cursorFrontMatter },
};

export function composeRule(memory: Memory, { host, paths = [] }: RuleOptions): { path: string; text: string } {
  if (!Object.hasOwn(HOSTS, host)) throw new MemError("invalid_argument", 'The host must be "claude" or "cursor".');
  if (paths.some((glob) => glob.trim() === "" || /\p{Cc}/u.test(glob)))
    throw new MemError("invalid_argument", 'Each path must be one glob on one line, such as "src/**/*.ts".');
  const { folder, suffix, frontMatter } = HOSTS[host];
  const { title, description, body, compressed, slug } = memory;
  // A compressed body is shorthand, which a host without the decoding rules would misread.
  const text = compressed ? "" : body;
  const heading = `# ${oneLine(title)}`;
  const details = `${text}\n`.startsWith(`${heading}\n`) ? text.slice(heading.length).trim() : text;
  const prose = [...new Set([title, description, details])].slice(1).filter((part) => part !== "");
  const content = [heading, ...prose, `From the memory \`${slug}\`.`].join("\n\n");
  return { path: `${folder}/${slug}${suffix}`, text: `${frontMatter(memory, paths)}${maskSecrets(content)}\n` };
}

/** The slugs that have a rule for any host. */
export async function slugsWithRules(storage: Storage): Promise<Set<string>> {
  const slugs = new Set<string>();
  for (const { folder, suffix } of Object.values(HOSTS)) {
    // Teams link these folders to shared ones outside the project, which a storage refuses to open.
    const entries = await storage.list(folder, { recursive: true }).catch((error) => {
      if (MemError.is(error, "invalid_path")) return [];
      throw error;
    });
    for (const { path } of entries) if (path.endsWith(suffix)) slugs.add(baseName(path).slice(0, -suffix.length));
  }
  return slugs;
}

function claudeFrontMatter(_memory: Memory, paths: readonly string[]): string {
  return paths.length === 0 ? "" : `---\npaths:\n${paths.map((glob) => `  - ${quoteYaml(glob)}\n`).join("")}---\n\n`;
}

function cursorFrontMatter({ title }: Memory, paths: readonly string[]): string {
  // Cursor reads the globs as bare text with commas, not as a YAML list.
  const globs = paths.length === 0 ? [] : [`globs: ${paths.join(",")}`];
  const description = `description: ${quoteYaml(maskSecrets(oneLine(title)))}`;
  return ["---", description, ...globs, `alwaysApply: ${paths.length === 0}`, "---", "", ""].join("\n");
}
