import type { Route, Skill } from "@mem/router";
import type { HostAbilities } from "../hosts/adapter.js";
import { plainLine } from "../plain-line.js";

export type Candidate = Skill & { isDraft?: boolean };

export function isConfident({ band, closeCall }: Route): boolean {
  return band === "strong" || (band === "good" && !closeCall);
}

/** Drafted or promoted by the lifecycle. */
export function isManaged({ path = "", scope }: Skill): boolean {
  return scope !== "user" && /^skills\/auto(?:-draft)?\//.test(path);
}

export function describeOffer(skill: Candidate, route: Route, { describesSkillsIn = [] }: HostAbilities): string {
  const { name, description, path = "", copies = [], scope, isDraft } = skill;
  const opening = `[mem] The ${isDraft ? "draft skill" : "skill"} ${plainLine(name, 80)} may fit this task`;
  const isListed = [path, ...copies].some((file) => describesSkillsIn.some((folder) => file.startsWith(`${folder}/`)));
  if (isListed) return `${opening}.${recordOf(route)} If it does, load it.`;
  const place = plainLine(`${scope === "user" ? "~/" : ""}${path}`, 200);
  const summary = plainLine(description, 300).replace(/(?<![.!?…。])$/, ".");
  return `${opening}: ${summary}${recordOf(route)} If it does, load it or read ${place}.`;
}

function recordOf({ evidence: { succeeded, failed }, ranking: [best] }: Route): string {
  const runs = succeeded + failed;
  const tasks = `${runs} similar ${runs === 1 ? "task" : "tasks"}`;
  if (failed > 0) return ` It failed or fell short on ${failed} of ${tasks}.`;
  if (best && best.experience < 0.5) return " On related tasks it has more often failed than succeeded.";
  return succeeded > 0 ? ` It succeeded on ${tasks}.` : "";
}
