/** The shortest ending of each path that no other path has: `work/shop` and `other/shop`, but plain `blog`. */
export function projectNames(mainRoots: readonly string[]): string[] {
  const endings = mainRoots.map((root) => {
    const segments = root.split(/[\\/]/).filter((segment) => segment !== "");
    return segments.map((_, i) => segments.slice(-1 - i).join("/"));
  });
  const holders = new Map<string, number>();
  for (const ending of endings.flat()) holders.set(ending, (holders.get(ending) ?? 0) + 1);
  return mainRoots.map((root, i) => endings[i]?.find((ending) => holders.get(ending) === 1) ?? root);
}
