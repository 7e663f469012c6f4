import { GLOBAL_DIGEST_FILE } from "@mem/core/internal";
import { setCosine, sharedCount } from "@mem/core/internal/text";
import { createSearchIndex, tokenize } from "@mem/core/text";
import { recordsOf, textOf } from "../json-values.js";
import type { EventContext } from "../loop/event-context.js";
import { plainLine } from "../plain-line.js";
import { readState } from "../state/state-files.js";

const MOST_LESSONS = 3;
const CANDIDATES = 20;
const LONGEST_QUERY = 2000;
/** A search always ranks something first. A lesson is offered only if it also shares this much with a clause. */
const LEAST = { sharedTerms: 2, cosine: 0.25 };

/** The lessons of the user's other projects that clearly bear on a prompt, from the digest that `mem global sync` writes. */
export async function globalLessons({ state, project }: EventContext, prompt: string): Promise<string | undefined> {
  const lessons = recordsOf((await readState<{ lessons: unknown }>(state, GLOBAL_DIGEST_FILE)).lessons)
    .filter(({ main_root, title }) => main_root !== project.mainRoot && typeof title === "string")
    .map(({ project, title, description }) => ({
      project: textOf(project) ?? "another project",
      text: description && description !== title ? `${title}: ${description}` : String(title),
    }));
  const query = prompt.slice(0, LONGEST_QUERY);
  // The rest of a long prompt must not drown the clause that names the subject.
  const parts = [query, ...query.split(/[.,;?!]\s|\n/)].map((part) => new Set(tokenize(part)));
  const relevant = createSearchIndex(lessons.map(({ text }, i) => ({ id: String(i), text })))
    .search(query, { limit: CANDIDATES })
    .flatMap(({ id }) => lessons[Number(id)] ?? [])
    .filter((lesson, i, all) => {
      const own = new Set(tokenize(lesson.text));
      const isFirstCopy = all.findIndex(({ text }) => text === lesson.text) === i;
      const bearsOn = (terms: Set<string>): boolean =>
        sharedCount(terms, own) >= LEAST.sharedTerms && setCosine(terms, own) >= LEAST.cosine;
      return isFirstCopy && parts.some(bearsOn);
    });
  if (relevant.length === 0) return undefined;
  const lines = relevant
    .slice(0, MOST_LESSONS)
    .map(({ project, text }) => `- ${plainLine(text, 300)} (${plainLine(project, 60)})`);
  return ["[mem] Lessons from the user's other projects, which may not hold here:", ...lines].join("\n");
}
