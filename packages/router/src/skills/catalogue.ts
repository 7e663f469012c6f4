import type { Config } from "@mem/core";
import { checkedName, checkedText, invalid } from "../log/check-input.js";
import type { Skill } from "./discover-skills.js";

/** The given skills, checked, and those that only a rule names. The first of a repeated name counts. */
export function catalogue(skills: readonly Skill[], config: Config): Skill[] {
  if (!Array.isArray(skills)) throw invalid("skills", "a list of { name, description }", skills);
  const named = config.router.rules
    .flatMap((rule) => Object.keys(rule.skills))
    .map((name) => ({ name, description: "" }));
  const byName = new Map<string, Skill>();
  for (const skill of [...skills, ...named]) {
    const name = checkedName(skill?.name, "skill's name");
    if (byName.has(name)) continue;
    byName.set(name, { ...skill, name, description: checkedText(`description of ${name}`, skill.description ?? "") });
  }
  return [...byName.values()];
}
