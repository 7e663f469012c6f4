import { MemError, type Memory, maskSecrets } from "@mem/core";
import { messageOf } from "@mem/core/internal";

/** Gives one vector for each text, in order. Secrets in the texts are already masked. */
export type Embed = (texts: string[]) => Promise<readonly ArrayLike<number>[]> | readonly ArrayLike<number>[];

const BATCH_SIZE = 64;
const LONGEST_TEXT = 4000;

/** Ranks memories by meaning, nearest first. A memory is embedded again only when its file changes. */
export function createSemanticRanker(embed: Embed): (query: string, memories: Memory[]) => Promise<Memory[]> {
  const known = new WeakMap<Memory, number[]>();

  async function vectorsOf(texts: string[]): Promise<number[][]> {
    try {
      const vectors = await embed(texts.map((text) => maskSecrets(text).slice(0, LONGEST_TEXT)));
      if (vectors?.length !== texts.length)
        throw new Error(`it must return ${texts.length} vectors, one for each text`);
      return vectors.map(toUnitVector);
    } catch (cause) {
      throw embeddingFailed(messageOf(cause), cause);
    }
  }

  return async (query, memories) => {
    const missing = memories.filter((memory) => !known.has(memory));
    for (let start = 0; start < missing.length; start += BATCH_SIZE) {
      const batch = missing.slice(start, start + BATCH_SIZE);
      const vectors = await vectorsOf(
        batch.map(({ title, description, tags, body }) => [title, description, tags.join(", "), body].join("\n")),
      );
      for (const [i, memory] of batch.entries()) known.set(memory, vectors[i] ?? []);
    }
    const [wanted = []] = await vectorsOf([query]);
    return memories
      .map((memory) => ({ memory, nearness: dot(wanted, known.get(memory) ?? []) }))
      .filter(({ nearness }) => nearness > 0)
      .sort((a, b) => b.nearness - a.nearness)
      .map(({ memory }) => memory);
  };
}

function toUnitVector(vector: ArrayLike<number>): number[] {
  const values = Array.from(vector);
  if (values.length === 0 || !values.every(Number.isFinite)) throw new Error("each vector must be a list of numbers");
  const length = Math.sqrt(dot(values, values)) || 1;
  return values.map((value) => value / length);
}

function dot(a: number[], b: number[]): number {
  if (a.length !== b.length) throw embeddingFailed("its vectors differ in length");
  return a.reduce((sum, value, i) => sum + value * (b[i] as number), 0);
}

function embeddingFailed(reason: string, cause?: unknown): MemError {
  const message = `The embedding function failed: ${reason}. Mend it, or leave it out to search by keyword alone.`;
  return new MemError("embedding_failed", message, { cause });
}
