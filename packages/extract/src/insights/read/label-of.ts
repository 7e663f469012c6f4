import type { Prose } from "./blocks.js";
import { type Role, roleOf, splitLabel } from "./labels.js";
import { withoutNumbering } from "./outline.js";

const REVIEW_TAGS = /^(?:\[(?:AI-)?Review\] ?)(?:\[[^\]]{1,20}\] ?)*/i;
const BRACKETED_RISK = /^\[(?:(?:Risk|Trade-off)\] ([^→]+?)|(?:Risk: )?([^\]]{10,})\]) (?:→|->) (?:Mitigation: )?/;
const REMEDY_AFTER_DASH = / [—–] (?=(?:fixed|added|now|replaced|changed|moved|use[ds]?|switched|wrapped|removed)\b)/i;

export interface Labelled {
  role: Role | undefined;
  /** The words that gave the role. */
  label: string;
  lead: string;
  text: string;
}

/** Tells a label, which gives a role, from a headline, which is the author's own title. */
export function labelOf(block: Prose): Labelled {
  const lead = withoutNumbering(block.lead);
  const role = roleOf(lead);
  if (role) return { role, label: lead, lead: "", text: block.text };
  const problem = lead ? undefined : problemIn(block.text);
  if (problem) return { role: "problem", label: "", lead, text: problem };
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
