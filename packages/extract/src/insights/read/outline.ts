import { type Section, sectionOf, splitLabel } from "./labels.js";

const NUMBERING =
  /^(?:\d+[.)]\s+|[^\p{L}\p{N}`./@["(-]+|\[[^\]]*\]:?\s*|(?:[A-Z]{1,4}-?)?\d+(?:[.-]\d+)*(?:[.):]| [—–-])\s+|\d+(?:\.\d+)+\s+|[A-Z][.)]\s+|(?:Phase|Step|(?:Research )?Task|Track Specification|Specification|Subtask|Story|Epic|Plan|Spec|Pattern|Option|Review|Change|Track|Feature Specification|Implementation Plan|Research|Design)(?: [\d.-]+[a-z]?)?(?::| [—–-])\s+)+/u;
const GENERIC_WORDS =
  /\b(?:implementation|architecture|technical|design|approach|strategy|guide|details?|description|objective|purpose|analysis|current|existing|proposed|proposal|desired|state|behaviou?r|changes?|made|what|how|key|scope|introduction|process|plan|phase|session|solution|impact|results?|action|document|and|of|the|for)\b|[^\p{L}]/giu;

/** A heading, or a line that opens a list. */
export interface Frame {
  name: string;
  section: Section | undefined;
  /** The subject that it names, if it is more than a label. */
  topic: string;
}

export function frameOf(heading: string): Frame {
  const name = withoutNumbering(heading);
  const section = sectionOf(name) ?? sectionOf(heading);
  const { role, rest } = splitLabel(name);
  const topic = role ? rest : section ? (name.split(/:\s/)[1] ?? "") : name;
  return { name, section, topic: topic.replace(GENERIC_WORDS, "").length > 2 ? withoutNumbering(topic.trim()) : "" };
}

export function withoutNumbering(text: string): string {
  return text.replace(NUMBERING, "").trim();
}

/**
 * The section that a passage is in: that of its nearest heading or list opener, skipping a generic one such as "Notes".
 */
export function placeOf(frames: readonly Frame[]): {
  section: Section | undefined;
  sectionName: string;
  topic: string;
} {
  const named = frames.filter(({ section }) => section);
  const frame = named.findLast(({ section }) => section !== "notes") ?? named.at(-1);
  const nearest = frame?.section === "routine" ? named.at(-1) : frame;
  const topic = frames.findLast((candidate) => candidate.topic)?.topic ?? "";
  return { section: nearest?.section, sectionName: nearest?.name ?? "", topic };
}
