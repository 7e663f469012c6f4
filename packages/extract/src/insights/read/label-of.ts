import { hasCue } from "../weigh/cues.js";
import type { Prose } from "./blocks.js";
import { type Role, roleOf, type Section, sectionOf, splitLabel } from "./labels.js";
import { withoutNumbering } from "./outline.js";
import { hasRole, type Passage, textOf } from "./passage.js";

const REVIEW_TAGS = /^(?:\[(?:AI-)?Review\] ?)(?:\[[^\]]{1,20}\] ?)*/i;
const BRACKETED_RISK = /^\[(?:(?:Risk|Trade-off)\] ([^→]+?)|(?:Risk: )?([^\]]{10,})\]) (?:→|->) (?:Mitigation: )?/;
const REMEDY_AFTER_DASH = / [—–] (?=(?:fixed|added|now|replaced|changed|moved|use[ds]?|switched|wrapped|removed)\b)/i;

const ID = /^[A-Z]{1,4}-?\d+$/;
const REMARK = /(?:^|(?<= [—–-] | \(|\. ))(Note|Finding|Learning|Deviation|Gotcha): /;
/** The roles that must be missing from a passage for a block of this role to continue it. */
const CONTINUES_UNLESS: Partial<Record<Role, Role[]>> = {
  context: ["statement", "context", "problem", "decision", "fix"],
  problem: ["statement", "problem", "decision", "fix"],
  decision: ["statement", "decision", "fix"],
  cause: ["cause"],
  reason: ["reason"],
  cost: ["cost", "problem", "statement"],
  lesson: ["lesson"],
  fix: [],
  aside: [],
};

export interface Labelled {
  role: Role | undefined;
  /** The words that gave the role. */
  label: string;
  lead: string;
  text: string;
}

/** Tells a label, which gives a role, from a headline, which is the author's own title. */
export function labelOf(block: Prose): Labelled {
  const lead = withoutNumbering(block.lead).replace(ID, "");
  const role = roleOf(lead);
  if (role) return { role, label: lead, lead: "", text: block.text };
  const problem = lead ? undefined : problemIn(block.text);
  if (problem) return { role: "problem", label: "", lead, text: problem };
  // A remark on a ticked task was written after the work, unlike the task.
  const remark = block.checkbox ? REMARK.exec(block.text) : null;
  if (remark?.[1]) {
    const end = remark.index + remark[0].length;
    const lineBreaks = block.text.slice(0, end).replace(/[^\n]/g, "");
    const words = block.text.slice(end);
    return {
      role: undefined,
      label: remark[1],
      lead: "",
      text: lineBreaks + (block.text[remark.index - 1] === "(" ? words.replace(/\)[^()]*$/, "") : words),
    };
  }
  if (/^(?:notes?|work log)$/i.test(lead)) return { role, label: lead, lead: "", text: block.text };
  const inline = splitLabel(lead || block.text);
  if (!inline.role) return { role, label: "", lead, text: block.text };
  return {
    role: inline.role,
    label: inline.label,
    lead: "",
    text: lead ? `${inline.rest}. ${block.text}` : inline.rest,
  };
}

/** The one-line forms "[Review][Patch] problem — fix" and "[risk] → mitigation", with their fix labelled. */
function problemIn(text: string): string | undefined {
  if (REVIEW_TAGS.test(text)) return text.replace(REVIEW_TAGS, "").replace(REMEDY_AFTER_DASH, ". Fix: ");
  return BRACKETED_RISK.test(text) ? text.replace(BRACKETED_RISK, "$1$2. Fix: ") : undefined;
}

/** The section that a label such as "Root cause" or a headline such as "Lessons from CI" puts its text in. */
export function sectionOfLabel({ role, label, lead }: Labelled): Section | undefined {
  const section = sectionOf(label || lead);
  if (label) return role === "reason" || role === "cost" || role === "aside" ? undefined : section;
  return section === "lesson" || section === "rule" ? section : undefined;
}

/** Whether a block of this role belongs to the passage before it. */
export function continues(passage: Passage, role: Role | undefined, isNeighbour: boolean): boolean {
  const blockers = role && CONTINUES_UNLESS[role];
  if (!blockers || hasRole(passage, ...blockers)) return false;
  const isCalm = hasRole(passage, "statement") && !hasCue(textOf(passage), "failure") && passage.section !== "problem";
  // If the passage already names a cause, a second cause starts a new thought.
  if (role === "cause" && (isNeighbour ? isCalm : hasCue(textOf(passage), "blame"))) return false;
  // The next item of a list continues an unlabelled one only if it is a fix or an aside.
  const isUnlabelled = !passage.lead && passage.sentences.every((sentence) => sentence.role === "statement");
  return !(isNeighbour && isUnlabelled) || role === "fix" || role === "aside";
}
