import type { Profile } from "./profile.js";

/** Whether the candidate says nothing that the existing lesson does not say in the same words. */
export function isSameLesson(existing: Profile, candidate: Profile): boolean {
  const [known, offered] = [existing.canonical, candidate.canonical];
  if (known.title !== offered.title) return false;
  if (offered.description !== "" && offered.description !== offered.title) {
    const isKnown =
      known.description === offered.description || known.description.startsWith(`${offered.description}. `);
    return isKnown && shortOptions(existing.description).startsWith(shortOptions(candidate.description));
  }
  // A bare "retries on POST" means one thing as a red flag and another as a learning.
  const changesSide = (existing.type === "redflag") !== (candidate.type === "redflag");
  if (changesSide && [existing, candidate].some(({ claims }) => claims[0]?.kind === "warning")) return false;
  return shortOptions(existing.title) === shortOptions(candidate.title);
}

/** Letter case matters here: `-d` is not `-D`. */
function shortOptions(text: string): string {
  return text.match(/(?<![\w-])-[A-Za-z]{1,3}\b/g)?.join() ?? "";
}
