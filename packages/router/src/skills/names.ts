import type { Config } from "@mem/core";
import type { Skill } from "./discover-skills.js";

/** Gives a skill's one name for any that a host or a person calls it by. An unknown or ambiguous name stays as it is. */
export type NameOf = (called: string) => string;

export function nameResolver(skills: readonly Skill[] = []): NameOf {
  const names = new Map<string, string | undefined>();
  for (const { name, aliases = [] } of skills)
    for (const alias of aliases) names.set(alias, names.has(alias) && names.get(alias) !== name ? undefined : name);
  for (const { name } of skills) names.set(name, name);
  const plugins = new Set(skills.flatMap(({ name }) => (name.includes(":") ? name.split(":", 1) : [])));

  return (called) => {
    const colon = called.indexOf(":");
    if (names.has(called) || colon < 0 || plugins.has(called.slice(0, colon))) return names.get(called) ?? called;
    // A plugin that the host loaded from a folder is not installed, so its skills are known without their prefix.
    const bare = names.get(called.slice(colon + 1));
    return bare === undefined || bare.includes(":") ? called : bare;
  };
}

/** The config's rules, with each skill under its one name. */
export function renamedRules({ router: { rules } }: Config, nameOf: NameOf): Config["router"]["rules"] {
  return rules.map((rule) => {
    const scores = Object.entries(rule.skills).map(([name, score]) => [nameOf(name), score]);
    return { ...rule, skills: Object.fromEntries(scores) };
  });
}
