import type { Config } from "@mem/core";
import { checkedName, checkedText, invalid } from "../log/check-input.js";
import type { Skill } from "./discover-skills.js";
import { nameResolver } from "./names.js";

/** The given skills, checked, and those that only a rule names. The first of a repeated name counts, and none without steps. */
export function catalogue(skills: readonly Skill[], config: Config): Skill[] {
  if (!Array.isArray(skills)) throw invalid("skills", "a list of { name, description }", skills);
  const nameOf = nameResolver(skills.filter((skill) => typeof skill?.name === "string"));
  const named = config.router.rules
    .flatMap((rule) => Object.keys(rule.skills))
    .map((name) => ({ name: nameOf(name), description: "" }));
  const byName = new Map<string, Skill>();
  for (const skill of [...skills, ...named]) {
    const name = checkedName(skill?.name, "skill's name");
    if (byName.has(name) || ("needsProcedure" in skill && skill.needsProcedure)) continue;
    byName.set(name, { ...skill, name, description: checkedText(`description of ${name}`, skill.description ?? "") });
  }
  return [...byName.values()];
}
