import type { WorkFile } from "../../work-file.js";
import { blocksOf, type ParseMarkdown, type Prose, type Row } from "./blocks.js";
import { continues, type Labelled, labelOf, sectionOfLabel } from "./label-of.js";
import { type Role, roleOf, type Section } from "./labels.js";
import { type Frame, frameOf, placeOf } from "./outline.js";
import { hasRole, type Passage, type Source } from "./passage.js";
import { prepareLines } from "./prepare-lines.js";
import { measurementOf, sentencesOf, sentencesOfRow } from "./sentences.js";
import { sourceOf } from "./source.js";

const OUTPUT_INTRO = /\b(?:output|stdout|stderr|printed|prints|said|says|returned|replied|pasted?)\b[^.]{0,40}:$/i;
const MINOR = /^(?:\[[\w-]+\] ?){0,2}\W{0,3}(?:low|info|nit|minor|trivial)(?:$|[\]):]| [—–-])/i;
/** In these sections, a heading is the headline of the paragraph that follows it. */
const HEADED: readonly (Section | undefined)[] = ["decision", "problem", "risk", "lesson"];
const MOST_SENTENCES = 12;

/** A line whose list is still being read. */
interface Opener extends Frame {
  depth: number;
  /** The role that the entries take. */
  role?: Role;
  /** The passage that the entries complete. */
  passage?: Passage;
}

interface Reader {
  source: Source;
  passages: Passage[];
  hasTitle: boolean;
  headings: (Frame & { level: number })[];
  openers: Opener[];
  current?: Passage;
  /** The role that a heading, or a label alone on its line, gives to the next paragraph. */
  announced?: Role;
  /** The last line of a sentence that announces output, or of the output that has followed it. */
  outputLine?: number;
}

/** Cuts a file into passages, joining an issue with its fix and a decision with its rationale. */
export function readPassages(file: WorkFile, parse: ParseMarkdown): Passage[] {
  const reader: Reader = { source: sourceOf(file), passages: [], hasTitle: false, headings: [], openers: [] };
  for (const block of blocksOf(prepareLines(file), parse)) {
    if (block.kind === "heading") readHeading(reader, block.level, block.text);
    else if (block.kind === "row") readRow(reader, block);
    else readProse(reader, block);
  }
  return reader.passages.filter(({ lead, sentences }) => sentences.length > 0 || lead.split(" ").length > 5);
}

function readHeading(reader: Reader, level: number, text: string): void {
  const frame = frameOf(text);
  const isTitle = level === 1 && !reader.hasTitle;
  reader.hasTitle ||= isTitle;
  reader.headings = reader.headings.filter((heading) => heading.level < level);
  if (!isTitle || frame.section === "lesson") reader.headings.push({ ...frame, level });
  reader.openers = [];
  const role = roleOf(frame.name);
  const explains = role === "reason" || role === "cause" || role === "fix";
  if (!(explains && reader.current && hasRole(reader.current, "decision", "problem", "cause")))
    reader.current = undefined;
  // "Why" with nothing before it introduces the work; it justifies no decision.
  reader.announced = role === "reason" && !reader.current ? undefined : role;
}

function readRow(reader: Reader, row: Row): void {
  reader.current = undefined;
  const measurement = measurementOf(row);
  const sentences = measurement ? [measurement] : sentencesOfRow(row);
  if (sentences.length === 0) return;
  const passage = openPassage(reader, row.line, measurement ? "measurement" : "row");
  passage.sentences = sentences.slice(0, MOST_SENTENCES);
  passage.minor = row.cells.some(({ header, text }) => /severity|priority/i.test(header) && MINOR.test(text));
}

function readProse(reader: Reader, block: Prose): void {
  reader.openers = reader.openers.filter(({ depth }) => depth < block.depth);
  const parent = reader.openers.at(-1);
  const labelled = labelOf(block);
  const pasted = isOutput(reader, block);
  const role = takeRole(reader, block, labelled);

  if (parent?.passage && (!labelled.role || parent.role === "aside")) {
    const entry = [labelled.lead, labelled.text].filter(Boolean).join(": ");
    addSentences(parent.passage, entry, block.line, parent.role ?? "statement", true);
    parent.passage.pasted ||= pasted;
    if (parent.role) {
      reader.openers.push({ ...parent, depth: block.depth });
      return;
    }
  }
  if (role === "aside" && !reader.current) return;

  const passage = passageFor(reader, block, labelled, role);
  passage.pasted ||= pasted;
  // Outside a decision, a trade-off is a problem that was accepted.
  const played = role === "cost" && passage.section !== "decision" ? "problem" : (role ?? "statement");
  addSentences(passage, labelled.text, block.line, played, false);
  const opener = openerOf(block, labelled, role, passage);
  if (opener) reader.openers.push(opener);
}

function takeRole(reader: Reader, { depth }: Prose, { role, text }: Labelled): Role | undefined {
  const { announced } = reader;
  // Every entry of a list under "Rationale" is a reason.
  if (announced === "reason" && depth > 0) return role ?? announced;
  reader.announced = depth === 0 && text.trim() === "" ? role : undefined;
  return role ?? (depth === 0 ? announced : undefined);
}

function isOutput(reader: Reader, { line, text, quoted, depth }: Prose): boolean {
  const follows = reader.outputLine !== undefined && line - reader.outputLine <= 2;
  const goesOn = OUTPUT_INTRO.test(text.slice(-80)) || (follows && (quoted || depth > 0));
  reader.outputLine = goesOn ? line + text.split("\n").length - 1 : undefined;
  return follows;
}

/** The passage that a block continues, or a new one. */
function passageFor(reader: Reader, block: Prose, labelled: Labelled, role: Role | undefined): Passage {
  const { current } = reader;
  const isNeighbour = block.depth > 0 && reader.openers.length === 0;
  let passage = current && continues(current, role, isNeighbour) ? current : undefined;
  if (!passage) {
    passage = openPassage(reader, block.line, block.checkbox && !labelled.role && !labelled.label ? "task" : "prose");
    const isHeaded = !current && HEADED.includes(passage.section) && reader.headings.at(-1)?.topic;
    passage.lead = labelled.lead || (isHeaded ? passage.topic : "");
    passage.listed = block.depth > 0;
    passage.minor = MINOR.test(block.lead || block.text);
  }
  const section = sectionOfLabel(labelled);
  const isVague = !passage.section || passage.section === "notes" || (passage.section === "routine" && labelled.label);
  if (section && isVague) Object.assign(passage, { section, sectionName: labelled.label || labelled.lead });
  reader.current = passage;
  return passage;
}

function openerOf(
  { depth }: Prose,
  { label, lead, text }: Labelled,
  role: Role | undefined,
  passage: Passage,
): Opener | undefined {
  const isLabelOnly = text.trim() === "";
  if (!isLabelOnly && !text.endsWith(":")) return depth > 0 ? { ...frameOf(lead), depth } : undefined;
  const name = lead || (text.split(" ").length <= 5 ? text.replace(/:$/, "") : "");
  const frame = frameOf(name);
  // Several problems or lessons under one label are separate thoughts; several reasons are one.
  const separate = isLabelOnly
    ? role === "problem" || role === "lesson" || (!role && frame.section)
    : frame.section === "lesson";
  return separate ? { ...frameOf(label || name), depth } : { ...frame, depth, role, passage };
}

function openPassage({ source, headings, openers, passages }: Reader, line: number, form: Passage["form"]): Passage {
  const place = placeOf([...headings, ...openers]);
  const passage = {
    source,
    ...place,
    lead: "",
    headings: [...headings, ...openers].map(({ name }) => name).filter(Boolean),
    line,
    listed: false,
    sentences: [],
    form,
    minor: false,
    pasted: /\.log$/i.test(source.path),
  };
  passages.push(passage);
  return passage;
}

function addSentences(passage: Passage, text: string, line: number, role: Role, listed: boolean): void {
  const room = MOST_SENTENCES - passage.sentences.length;
  if (role === "aside" || room <= 0) return;
  const sentences = sentencesOf(text, line, role, listed).filter((sentence) => sentence.role !== "aside");
  passage.sentences.push(...sentences.slice(0, room));
}
