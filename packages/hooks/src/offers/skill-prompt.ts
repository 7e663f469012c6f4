import { nameResolver } from "@mem/router/internal";
import type { EventContext } from "../loop/event-context.js";
import type { UseHandler } from "../loop/handlers.js";
import { maskedStart } from "../loop/steps.js";
import { routesFor } from "./routes.js";
import { savedCandidates } from "./saved-candidates.js";
import { type Candidate, describeOffer, isConfident, isManaged } from "./skill-offer.js";

const MOST_OFFERS_KEPT = 50;
const LONGEST_ROUTED = 4000;
const NAMED_SKILL = /^\s*\/([\w.:-]+)|(?<!\S)\$([\w.:-]*\w)/g;

/** Starts the skills that a prompt calls by name, or else offers the one that fits it. Returns text for the model. */
export async function skillsForPrompt(
  context: EventContext,
  prompt: string,
  revision: string,
  use: UseHandler,
): Promise<string[]> {
  const { config } = context;
  const candidates =
    (await savedCandidates(context, revision, (deps) => use((handlers) => handlers.findCandidates(deps)))) ?? [];
  const skills = candidates.filter(({ isDraft }) => !isDraft);
  const names = [...prompt.matchAll(NAMED_SKILL)].map(([, slashed, dollared]) => slashed ?? dollared);
  const called = names.length > 0 ? names.map((name) => nameResolver(skills)(name ?? "")) : [];
  const named = skills.filter(({ name }) => called.includes(name));
  const mayOffer = named.length === 0 && config.hooks.suggestions && !prompt.startsWith("/");
  const offer = mayOffer ? await context.attempt(() => findOffer(context, prompt, candidates, use)) : undefined;
  const isNew = await context.updateSession((session) => {
    session.task = maskedStart(prompt);
    if (!offer || session.offered?.some(({ name }) => name === offer.name)) return false;
    session.offered = [...(session.offered ?? []), { name: offer.name, path: offer.path }].slice(-MOST_OFFERS_KEPT);
    return true;
  });
  if (offer) return isNew ? [offer.text] : [];
  if (context.abilities.announcesSkills) return [];
  const objections: string[] = [];
  for (const { name } of named) {
    const { block, text } = (await use((handlers) => handlers.checkStart(context, name))) ?? {};
    // Refusing the prompt would throw away what the user typed, so here a block only informs.
    objections.push(block ?? text ?? "");
    if (!block) await use((handlers) => handlers.startRun(context, name, { task: prompt, byUser: true }));
  }
  return objections;
}

async function findOffer(
  context: EventContext,
  prompt: string,
  skills: readonly Candidate[],
  use: UseHandler,
): Promise<{ name: string; path: string; text: string } | undefined> {
  // mem's own skills are asked for by name, and their words ("route", "import") are those of everyday tasks.
  if (skills.every(({ builtIn }) => builtIn)) return undefined;
  const route = (await routesFor(context, skills, { isHurried: true }))?.route(prompt.slice(0, LONGEST_ROUTED));
  const skill = skills.find(({ name }) => name === route?.skill);
  if (!route || !skill?.path || !isConfident(route)) return undefined;

  if (skill.userOnly || skill.builtIn) return undefined;
  if (isManaged(skill) && (await use((handlers) => handlers.doesTheOpposite(context, skill, prompt))) !== false)
    return undefined;
  return { name: skill.name, path: skill.path, text: describeOffer(skill, route, context.abilities) };
}
