export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
