import type { FileChange, Question, Storage } from "@mem/core";
import { folderOf, joinPath, readText } from "@mem/core/internal";
import type { Experience, TaskSignature } from "@mem/core/internal/experience";
import { parseFrontMatter, withFieldsQuoted } from "@mem/core/internal/formats";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { describeCause } from "../guards/group-failures.js";
import type { Skill } from "../skills/discover-skills.js";
import { type Advice, adviceFor } from "./advice.js";
import { type Difference, differenceOf } from "./difference.js";
import { type FailurePattern, type Finding, findPatterns } from "./patterns.js";
import { groupByError } from "./repeated-error.js";
import { describeTasks, type Tally, tally } from "./statistics.js";

/** A task for the skill's evaluation suite, made from a failure pattern. */
export interface SkillTestCase {
  prompt: string;
  expectedOutput: string;
  signature: TaskSignature;
  runIds: string[];
}

/** Why a skill falls short, and what to do about it. Nothing is written until `apply`. */
export interface Reflection {
  skill: string;
  /** By band: `proposed`, `needs_user_input` or `waiting`. Also `waiting` when the advice is already in the skill. */
  status: "proposed" | "needs_user_input" | "waiting";
  question?: Question;
  evidence: Tally;
  /** The strongest first. The rest of the reflection is about that one. */
  patterns: FailurePattern[];
  confidence: number;
  /** `high` above 0.8, `medium` from 0.5, else `low`. */
  band: "high" | "medium" | "low";
  /** The error that most runs of that pattern share, and how many. */
  repeatedError?: { text: string; runs: number };
  /** What the successful runs did and those of the pattern did not. */
  difference?: Difference;
  hypothesis?: string;
  /** A section for `SKILL.md`. There is a unified `diff` when that file is in the project. */
  proposal?: { section: string; diff?: string };
  /** Only in the high band. */
  testCase?: SkillTestCase;
  /** The edit to `SKILL.md`, and the test case as a file in the skill's `evals` folder. */
  changes: FileChange[];
}

const CONTEXT_LINES = 3;

export async function reflectOn(storage: Storage, skill: Skill, runs: readonly Experience[]): Promise<Reflection> {
  const findings = findPatterns(runs);
  const [strongest] = findings;
  const confidence = strongest?.pattern.confidence ?? 0;
  const band = confidence > 0.8 ? "high" : confidence >= 0.5 ? "medium" : "low";
  const patterns = findings.map(({ pattern }) => pattern);
  const reflection: Reflection = {
    skill: skill.name,
    status: "waiting",
    evidence: tally(runs),
    patterns,
    confidence,
    band,
    changes: [],
  };
  if (!strongest) return reflection;

  const [error] = groupByError(strongest.runs);
  if (error) reflection.repeatedError = { text: error.text, runs: error.runs.length };
  const difference = differenceOf(strongest.runs, runs);
  if (difference) reflection.difference = difference;
  const advice = adviceFor(strongest, error?.text, difference);
  reflection.hypothesis = advice.hypothesis;
  if (band === "low") return reflection;
  if (band === "high") reflection.testCase = testCaseFor(strongest, advice);

  const path = skill.scope === "user" ? undefined : skill.path;
  const before = path === undefined ? undefined : await readText(storage, path);
  if (before?.split("\n").includes(`## ${advice.heading}`)) return reflection;
  const section = [`## ${advice.heading}`, "", ...advice.steps.map((step, i) => `${i + 1}. ${step}`)].join("\n");
  reflection.proposal = { section };
  if (path !== undefined && before !== undefined) {
    const { after, diff } = insertSection(path, before, section, advice.place);
    reflection.proposal.diff = diff;
    reflection.changes.push({ action: "write", path, before, after });
    if (reflection.testCase)
      reflection.changes.push(...(await testCaseFile(storage, folderOf(path), advice, reflection.testCase)));
  }
  if (band === "high") return { ...reflection, status: "proposed" };
  const options = [
    { id: "apply", label: "Add the section" },
    { id: "wait", label: "Wait for more runs" },
  ];
  return {
    ...reflection,
    status: "needs_user_input",
    question: { id: "apply_reflection", message: `Add this section to ${skill.name}?`, options },
  };
}

function testCaseFor({ pattern, runs }: Finding, advice: Advice): SkillTestCase {
  const signature = structuredClone((runs.at(-1) as Experience).signature);
  const setting = pattern.cause
    ? ` Earlier runs went wrong because ${describeCause(pattern.cause)}; recreate that situation.`
    : "";
  const prompt = `Do one of the ${describeTasks(signature)}: ${signature.keywords.join(" ")}.${setting}`;
  return { prompt, expectedOutput: advice.expectation, signature, runIds: pattern.runIds.slice(-20) };
}

async function testCaseFile(
  storage: Storage,
  folder: string,
  advice: Advice,
  testCase: SkillTestCase,
): Promise<FileChange[]> {
  const name = advice.heading
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 60);
  const path = joinPath(folder, "evals", `${name}.json`);
  if ((await storage.read(path)) !== undefined) return [];
  const { prompt, expectedOutput, signature, runIds } = testCase;
  const fields = { prompt, expected_output: expectedOutput, task_signature: signature, run_ids: runIds };
  return [{ action: "write", path, before: null, after: `${JSON.stringify(fields, null, 2)}\n` }];
}

function insertSection(
  path: string,
  text: string,
  section: string,
  place: Advice["place"],
): { after: string; diff: string } {
  const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const bodyLine = parseFrontMatter(withFieldsQuoted(text), path)?.bodyLine ?? 1;
  const at = place === "end" ? lines.length : firstSection(lines, bodyLine - 1);
  const head = lines.slice(0, at).map((line) => (line.endsWith("\n") ? line : `${line}\n`));
  const gap = head.at(-1)?.trim() ? "\n" : "";
  const after = `${head.join("")}${gap}${section}\n${at < lines.length ? "\n" : ""}${lines.slice(at).join("")}`;
  const options = { context: CONTEXT_LINES, headerOptions: FILE_HEADERS_ONLY };
  return { after, diff: createTwoFilesPatch(`a/${path}`, `b/${path}`, text, after, undefined, undefined, options) };
}

/** The first second-level heading of the body that is not inside a code block, or the end. */
function firstSection(lines: readonly string[], bodyStart: number): number {
  let fenced = false;
  for (const [i, line] of lines.entries()) {
    if (i < bodyStart) continue;
    if (/^ {0,3}(?:```|~~~)/.test(line)) fenced = !fenced;
    else if (!fenced && line.startsWith("## ")) return i;
  }
  return lines.length;
}
