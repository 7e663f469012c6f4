import type { WorkFile } from "../../work-file.js";
import { blocksOf, type ParseMarkdown, type Prose, type Row } from "./blocks.js";
import { labelOf } from "./label-of.js";
import { type Role, roleOf, type Section, sectionOf } from "./labels.js";
import { type Frame, frameOf, placeOf } from "./outline.js";
import { hasRole, type Passage, type Sentence } from "./passage.js";
import { prepareLines } from "./prepare-lines.js";
import { measurementOf, sentencesOf, sentencesOfRow } from "./sentences.js";
import { sourceOf } from "./source.js";

const OUTPUT_INTRO = /\b(?:output|stdout|stderr|printed|prints|said|says|returned|replied|pasted?|log)\b[^.]{0,40}:$/i;
const MINOR = /^(?:\[[\w-]+\] ?){0,2}\W{0,3}(?:low|info|nit|minor|trivial)(?:$|[\]):]| [—–-])/i;
const HEADED: readonly (Section | undefined)[] = ["decision", "problem", "risk", "lesson"];
const MOST_SENTENCES = 12;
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

/** A line whose list is still being read. */
interface Opener extends Frame {
  depth: number;
  /** The role that the entries take. */
  role: Role | undefined;
  /** The passage that the entries complete. */
  passage: Passage | undefined;
}

/** Cuts a file into passages, joining an issue with its fix and a decision with its rationale. */
export function readPassages(file: WorkFile, parse: ParseMarkdown): Passage[] {
  const source = sourceOf(file);
  const passages: Passage[] = [];
  let headings: (Frame & { level: number })[] = [];
  let openers: Opener[] = [];
  let current: Passage | undefined;
  /** The role that a heading, or a label alone on its line, gives to the next paragraph. */
  let announced: Role | undefined;
  let afterOutputIntro = false;
  let hasTitle = false;

  function open(line: number, form: Passage["form"], lead = ""): Passage {
    const pasted = /\.log$/i.test(source.path);
    const passage = {
      source,
      ...placeOf([...headings, ...openers]),
      lead,
      line,
      sentences: [],
      form,
      minor: false,
      pasted,
    };
    passages.push(passage);
    return passage;
  }

  function readHeading(level: number, text: string): void {
    const frame = frameOf(text);
    const isTitle = level === 1 && !hasTitle;
    hasTitle ||= isTitle;
    if (isTitle) source.title ||= frame.name;
    headings = headings.filter((heading) => heading.level < level);
    if (!isTitle) headings.push({ ...frame, level });
    openers = [];
    announced = roleOf(frame.name);
    const completesCurrent =
      (announced === "reason" || announced === "cause" || announced === "fix") &&
      current &&
      hasRole(current, "decision", "problem", "cause");
    if (completesCurrent) return;
    current = undefined;
    if (announced === "reason") announced = undefined;
  }

  function readRow(row: Row): void {
    const measurement = measurementOf(row);
    const sentences = measurement ? [measurement] : sentencesOfRow(row);
    const minor = row.cells.some(({ header, text }) => /severity|priority/i.test(header) && MINOR.test(text));
    if (sentences.length > 0)
      Object.assign(open(row.line, measurement ? "measurement" : "row"), {
        sentences: sentences.slice(0, MOST_SENTENCES),
        minor,
      });
    current = undefined;
  }

  function readProse(block: Prose): void {
    openers = openers.filter(({ depth }) => depth < block.depth);
    const parent = openers.at(-1);
    const { role: labelled, label, lead, text } = labelOf(block);
    const role = labelled ?? (block.depth === 0 || announced === "reason" ? announced : undefined);
    const completes = parent?.passage && (!labelled || parent.role === "aside");
    if (completes && parent.passage)
      add(parent.passage, [lead, text].filter(Boolean).join(": "), block, parent.role ?? "statement", true);
    const isLabelOnly = text.trim() === "";
    if (block.depth === 0 || announced !== "reason")
      announced = isLabelOnly && block.depth === 0 ? labelled : undefined;
    if (completes && parent.role) {
      openers.push({ ...parent, depth: block.depth });
      return;
    }
    const blockers = role && CONTINUES_UNLESS[role];
    // An unlabelled neighbour in a list is another thought; an unlabelled parent is this one's opening.
    const isNeighbour =
      current && !current.lead && parent === undefined && block.depth > 0 && !current.sentences.some(isLabelled);
    if (role === "aside" && !current) return;
    if (!current || !blockers || hasRole(current, ...blockers) || (isNeighbour && role !== "aside" && role !== "fix")) {
      const isFirst = current === undefined;
      current = open(block.line, block.checkbox && role !== "problem" ? "task" : "prose", lead);
      // Under "Decisions" or "Pitfalls", a heading is the headline of the paragraph that follows it.
      if (isFirst && !lead && HEADED.includes(current.section) && headings.at(-1)?.topic) current.lead = current.topic;
      current.minor = MINOR.test(block.lead || block.text);
    }
    const section = sectionOf(label || lead);
    const isTelling = label
      ? role !== "reason" && role !== "cost" && role !== "aside"
      : section === "lesson" || section === "rule";
    if (section && isTelling && (!current.section || current.section === "notes"))
      Object.assign(current, { section, sectionName: label || lead });
    current.pasted ||= afterOutputIntro && (block.quoted || block.depth === 0);
    afterOutputIntro = OUTPUT_INTRO.test(text.slice(-80)) || (afterOutputIntro && block.quoted);
    add(
      current,
      text,
      block,
      role === "cost" && current.section !== "decision" ? "problem" : (role ?? "statement"),
      false,
    );
    const opensList = isLabelOnly || text.endsWith(":");
    if (!opensList && block.depth === 0) return;
    const name = lead || (opensList && text.split(" ").length <= 5 ? text.replace(/:$/, "") : "");
    const frame = frameOf(name);
    // Several problems or lessons under one label are separate thoughts; several reasons are one.
    const separate = isLabelOnly && (role === "problem" || role === "lesson" || (!role && frame.section));
    if (separate) openers.push({ ...frameOf(label || name), depth: block.depth, role: undefined, passage: undefined });
    else
      openers.push({
        ...frame,
        depth: block.depth,
        role: opensList ? role : undefined,
        passage: opensList ? current : undefined,
      });
  }

  for (const block of blocksOf(prepareLines(file), parse)) {
    if (block.kind === "heading") readHeading(block.level, block.text);
    else if (block.kind === "row") readRow(block);
    else readProse(block);
  }
  return passages.filter(({ lead, sentences }) => sentences.length > 0 || lead.split(" ").length > 5);
}

function isLabelled({ role }: Sentence): boolean {
  return role !== "statement";
}

function add(passage: Passage, text: string, block: Prose, role: Role, listed: boolean): void {
  const room = MOST_SENTENCES - passage.sentences.length;
  if (role === "aside" || room <= 0) return;
  const sentences = sentencesOf(text, block.line, role, listed).filter((sentence) => sentence.role !== "aside");
  passage.sentences.push(...sentences.slice(0, room));
}
