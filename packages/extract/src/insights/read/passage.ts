import type { Role, Section } from "./labels.js";

export interface Sentence {
  role: Role;
  text: string;
  from: number;
  to: number;
  /** An entry of a list that the sentence before it opens. */
  listed: boolean;
}

/** What is known about a file as a whole. */
export interface Source {
  path: string;
  /** Whether it was written before the work, after it, or neither is clear. */
  stage: "planned" | "happened" | "unknown";
  /** From which line on the work is assigned to which agent. */
  assignments: { line: number; agent: string }[];
  /** A later record has taken its place. */
  superseded: boolean;
}

/** One thought: a paragraph, list item or table row, with the cause, fix or rationale that follows it. */
export interface Passage {
  source: Source;
  section: Section | undefined;
  /** The heading or label that gave the section. */
  sectionName: string;
  /** The nearest heading or label that names a subject. */
  topic: string;
  /** The author's own headline. */
  lead: string;
  /** Every heading and list opener above it, outermost first. */
  headings: string[];
  line: number;
  /** Whether it is an entry of a list. */
  listed: boolean;
  sentences: Sentence[];
  form: "prose" | "task" | "row" | "measurement";
  /** A reviewer rated it low. */
  minor: boolean;
  /** Quoted from a tool or a log. */
  pasted: boolean;
  /** Its author offers it as a lesson. */
  declared?: boolean;
}

export function textOf({ lead, sentences }: Passage): string {
  return [...(lead ? [`${lead}.`] : []), ...sentences.map(({ text }) => text)].join(" ");
}

export function hasRole({ sentences }: Passage, ...roles: Role[]): boolean {
  return sentences.some(({ role }) => roles.includes(role));
}
