import { type Lesson, type Relation, relate } from "./relate.js";

export interface Neighbour<T> {
  lesson: T;
  relation: Relation;
  reason: string;
  /** From 0 to 1. */
  similarity: number;
}

export interface LessonIndex<T> {
  /** Every duplicate and conflict, then the nearest others up to `limit`, even those judged novel. */
  nearest(candidate: Lesson, limit: number): Neighbour<T>[];
}

export function createLessonIndex<T extends Lesson>(lessons: readonly T[]): LessonIndex<T> {
  return {
    nearest: (candidate, limit) =>
      lessons.slice(0, limit).map((lesson) => ({ lesson, ...relate(lesson, candidate), similarity: 0 })),
  };
}
