/**
 * Git's union merge keeps both sides' lines, and a counter among them shows one side's count at best. Each side also
 * lists the ids of its latest `window` events, oldest first. This gives the events that the highest count leaves out.
 */
export function uncounted(
  sides: readonly (readonly string[])[],
  window: number,
  counts: (id: string) => boolean = () => true,
): number {
  const missing = sides.map((side) => {
    const known = new Set(side);
    const others = sides.flatMap((other) => {
      // A full list drops its oldest ids, so the other branch's ids before the first shared one are old, not new.
      const start = side.length < window ? 0 : other.findIndex((id) => known.has(id));
      return start < 0 ? [] : other.slice(start);
    });
    return new Set(others.filter((id) => !known.has(id) && counts(id))).size;
  });
  return missing.length === 0 ? 0 : Math.min(...missing);
}
