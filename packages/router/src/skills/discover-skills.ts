import type { Diagnostic } from "@mem/core";
import { baseName, folderOf, toDiagnostic } from "@mem/core/internal";
import { parseCachedFor } from "@mem/core/internal/formats";
import type { Report } from "./plugins.js";
import { readSource, type SkillHead } from "./read-source.js";
import { type DiscoverOptions, type Source, skillSources } from "./sources.js";

/** A skill that tasks can be routed to. */
export interface Skill {
  name: string;
  description: string;
  /** Its `SKILL.md`, relative to the project, or to the user's home when `scope` is `"user"`. */
  path?: string;
  /** Default: `"project"`. */
  scope?: "project" | "user";
  /** Other names that hosts call it by. Runs logged under them are its own. */
  aliases?: string[];
  /** Where else hosts find it, such as its published copy in `.claude/skills`. */
  copies?: string[];
  /** Its author lets only a person start it, so it is never offered to a model. */
  userOnly?: boolean;
  /** It came with mem, so it is not reported as dead. */
  builtIn?: boolean;
}

/**
 * Finds the `SKILL.md` folders in the hosts' usual places and in plugins, but none that has no steps yet.
 * A project's skill hides a personal one of the same name.
 */
export async function discoverSkills(
  options: DiscoverOptions,
): Promise<{ skills: Skill[]; diagnostics: Diagnostic[] }> {
  const skills = new Map<string, Skill>();
  const diagnostics: Diagnostic[] = [];
  const report: Report = (file, error) => void diagnostics.push({ ...toDiagnostic(file, error), file });

  for (const source of await skillSources(options, report)) {
    const prefix = source.scope === "user" ? "~/" : "";
    for (const head of await readSource(source, parseCachedFor(options.storage), (file, error) =>
      report(prefix + file, error),
    )) {
      const skill = toSkill(head, source);
      const first = skills.get(skill.name) ?? twinOf(skill, skills);
      if (first) addCopy(first, skill);
      else skills.set(skill.name, skill);
    }
  }
  return { skills: [...skills.values()], diagnostics };
}

function toSkill({ name: stated, description, path, userOnly, builtIn }: SkillHead, source: Source): Skill {
  const { root, scope, plugin, link } = source;
  const seenAt = link === undefined ? path : link + path.slice(root.length);
  // A plugin's own folder is named after its version.
  const folder =
    plugin !== undefined && folderOf(path) === root && !root.includes("/skills/") ? stated : baseName(folderOf(seenAt));
  // Claude Code calls a skill by its folder, and the other hosts by its front matter.
  const bare = seenAt.startsWith(".claude/") ? [folder, stated] : [stated, folder];
  const [name = stated, ...aliases] = new Set(
    plugin === undefined ? bare : [...bare.map((each) => `${plugin}:${each}`), ...bare],
  );
  return {
    name,
    description,
    path,
    scope,
    ...(aliases.length > 0 && { aliases }),
    ...(link !== undefined && { copies: [seenAt] }),
    ...(userOnly && { userOnly }),
    ...((builtIn || plugin === "mem") && { builtIn: true }),
  };
}

/** The same skill, where one host knows it by its folder and another by its front matter. */
function twinOf({ name, aliases = [] }: Skill, skills: ReadonlyMap<string, Skill>): Skill | undefined {
  return aliases.map((alias) => skills.get(alias)).find((other) => other?.aliases?.includes(name));
}

function addCopy(first: Skill, { path = "", copies = [], userOnly }: Skill): void {
  first.copies = [...(first.copies ?? []), path, ...copies];
  if (userOnly) first.userOnly = true;
}
