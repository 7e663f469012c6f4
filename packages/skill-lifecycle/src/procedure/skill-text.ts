import { MemError, maskSecrets } from "@mem/core";
import { normalizeText, oneLine, shorten } from "@mem/core/internal";
import { editFrontMatter, NO_STEPS_YET, type SkillFile, withFieldsQuoted } from "@mem/core/internal/formats";
import type { Procedure } from "../input/completion.js";
import { nameWords, slugOf } from "../recognize/names.js";
import { SKILL_FILE } from "../workspace.js";

const LONGEST_DESCRIPTION = 1024;
const MAX_ITEMS = 200;
const LONGEST_ITEM = 10_000;

/** Masked and within limits, with the empty parts left out. */
export function cleanProcedure({
  description = "",
  steps = [],
  pitfalls = [],
}: Partial<Procedure>): Partial<Procedure> {
  const cleaned = {
    description: cleanDescription(description),
    steps: cleanItems(steps),
    pitfalls: cleanItems(pitfalls),
  };
  return Object.fromEntries(Object.entries(cleaned).filter(([, part]) => part.length > 0));
}

export function renderSkill(name: string, tags: readonly string[], procedure: Partial<Procedure>): string {
  const words = nameWords(name);
  const title = words.charAt(0).toUpperCase() + words.slice(1);
  const { steps = [], pitfalls = [] } = procedure;
  const description =
    procedure.description ?? cleanDescription(tags.length > 0 ? `${title} (${tags.join(", ")})` : title);
  const sections = [
    `# ${title}`,
    "## Steps",
    steps.map((step, i) => listItem(`${i + 1}. `, step)).join("\n") ||
      `${NO_STEPS_YET} Replace this paragraph with its steps, or run \`mem skills describe ${slugOf(name)}\`.`,
    ...(pitfalls.length > 0 ? ["## Pitfalls", pitfalls.map((pitfall) => listItem("- ", pitfall)).join("\n")] : []),
  ];
  return editFrontMatter("", SKILL_FILE, { name: slugOf(name), description }, sections.join("\n\n"));
}

/** Judged from the file, so that steps written by hand count. The original tool's templates have no front matter. */
export function lacksProcedure({ data, body }: SkillFile): boolean {
  const hasDescription = Object.entries(data).some(([key, value]) => key.toLowerCase() === "description" && value);
  const prose = body.split("\n").filter((line) => line.trim() !== "" && !line.startsWith("#"));
  return !hasDescription || prose.length === 0 || prose.some((line) => line.startsWith(NO_STEPS_YET));
}

/** The text with the name and description that the Agent Skills specification asks for. */
export function withValidFrontMatter(text: string, file: SkillFile, name: string): string {
  const description = cleanDescription(file.description) || nameWords(name);
  const valid = { name: slugOf(name), description };
  const changes = Object.entries(valid).filter(([key, value]) => file.data[key] !== value);
  if (changes.length === 0) return text.trimStart();
  // Removing a key first also corrects its letter case.
  const cleared = editFrontMatter(
    withFieldsQuoted(text),
    file.path,
    Object.fromEntries(changes.map(([key]) => [key, undefined])),
  );
  return editFrontMatter(cleared, file.path, Object.fromEntries(changes)).trimStart();
}

function cleanDescription(description: string): string {
  return shorten(oneLine(cleanText(description)), LONGEST_DESCRIPTION);
}

function cleanItems(items: readonly string[]): string[] {
  if (items.length > MAX_ITEMS || items.some((item) => item.length > LONGEST_ITEM)) {
    const limit = `${MAX_ITEMS} steps and ${MAX_ITEMS} pitfalls, of ${LONGEST_ITEM} characters each`;
    throw new MemError("invalid_input", `A procedure holds at most ${limit}. Shorten it.`);
  }
  return items.map((item) => cleanText(item).replace(/^(?:\d{1,3}[.)]|[-*]) +/, "")).filter((item) => item !== "");
}

function cleanText(text: string): string {
  return maskSecrets(normalizeText(text).replace(/(?![\n\t])\p{Cc}/gu, "")).trim();
}

function listItem(marker: string, text: string): string {
  return marker + text.replace(/\n(?=.)/g, `\n${" ".repeat(marker.length)}`);
}
