import type { Skill } from "@mem/router";
import { nameResolver } from "@mem/router/internal";
import type { Moment } from "../loop/moment.js";
import { maskedStart } from "../loop/steps.js";
import { checkStart } from "./guards.js";
import { findDrafts, findSkills, openLifecycle, routesFor } from "./open-skills.js";
import { type Candidate, describeOffer, isConfident, isManaged } from "./skill-offer.js";
import { startRun } from "./skill-runs.js";

const MOST_OFFERS_KEPT = 50;
const LONGEST_ROUTED = 4000;
const NAMED_SKILL = /^\s*\/([\w.:-]+)|(?<!\S)\$([\w.:-]*\w)/g;

/** Starts the skills that a prompt calls by name, or else offers the one that fits it. Returns text for the model. */
export async function skillsForPrompt(moment: Moment, prompt: string): Promise<string[]> {
  const { config } = moment;
  const { skills } = await findSkills(moment);
  const names = [...prompt.matchAll(NAMED_SKILL)].map(([, slashed, dollared]) => slashed ?? dollared);
  const called = names.length > 0 ? names.map((name) => nameResolver(skills)(name ?? "")) : [];
  const named = skills.filter(({ name }) => called.includes(name));
  await moment.updateSession((session) => {
    session.task = maskedStart(prompt);
  });

  if (named.length === 0) {
    const offer = config.hooks.suggestions && !prompt.startsWith("/") && (await offerSkill(moment, prompt, skills));
    return offer ? [offer] : [];
  }
  if (moment.abilities.announcesSkills) return [];
  const objections: string[] = [];
  for (const { name } of named) {
    const { block, text } = (await moment.attempt(() => checkStart(moment, name))) ?? {};
    // Refusing the prompt would throw away what the user typed, so here a block only informs.
    objections.push(block ?? text ?? "");
    if (!block) await startRun(moment, name, { task: prompt, byUser: true });
  }
  return objections;
}

async function offerSkill(moment: Moment, prompt: string, installed: readonly Skill[]): Promise<string | undefined> {
  const drafts = (await findDrafts(moment, installed)).map((draft) => ({ ...draft, isDraft: true }));
  const skills: Candidate[] = [...installed, ...drafts];
  if (skills.length === 0) return undefined;
  const route = (await routesFor(moment, skills, { isHurried: true }))?.route(prompt.slice(0, LONGEST_ROUTED));
  const skill = skills.find(({ name }) => name === route?.skill);
  if (!route || !skill?.path || !isConfident(route)) return undefined;

  if (skill.userOnly || (await doesTheOpposite(moment, skill, prompt))) return undefined;
  const offer = { name: skill.name, path: skill.path };
  const isNew = await moment.updateSession((session) => {
    if (session.offered?.some(({ name }) => name === offer.name)) return false;
    session.offered = [...(session.offered ?? []), offer].slice(-MOST_OFFERS_KEPT);
    return true;
  });
  return isNew ? describeOffer(skill, route, moment.abilities) : undefined;
}

/** Words alone would offer "create a chart" for "delete the chart", and its use would then count for it. */
async function doesTheOpposite(moment: Moment, skill: Skill, task: string): Promise<boolean> {
  if (!isManaged(skill)) return false;
  return !(await openLifecycle(moment).candidates({ task })).some(({ path }) => path === skill.path);
}
