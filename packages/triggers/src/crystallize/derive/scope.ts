import { globPattern } from "../../when/literals.js";

/** The part of a glob that lies within a rule file's scope. A path may be written from the scope's own folder. */
export function withinScope(glob: string, scope: readonly string[]): string[] {
  if (scope.length === 0) return [glob];
  return scope.flatMap((limit) => {
    const folder = /^(?:[^*?{/]+\/)*/.exec(limit)?.[0] ?? "";
    const name = limit.slice(limit.lastIndexOf("/") + 1);
    const isDeep = limit.includes("**") || !limit.includes("/") || name === "";
    const isFloating = !glob.includes("/") || glob.startsWith("**/");
    const own = glob.replace(/^\*\*\//, "");
    const placed =
      folder === "" || glob.startsWith(folder) ? glob : `${folder}${isDeep && isFloating ? "**/" : ""}${own}`;
    const narrowed = placed.endsWith("/**") && /\*\.|\.\w+$/.test(name) ? `${placed}/${name}` : placed;
    const sample = (each: string): string => each.replaceAll("**/", "").replace(/\{([^,}]*)[^}]*\}/g, "$1");
    const covers = (outer: string, inner: string): boolean => new RegExp(globPattern(outer)).test(sample(inner));
    if (covers(glob, limit) && !/\*\*$|\/$/.test(limit)) return limit;
    // A bare name would match outside a scope such as `**/api/*.ts`.
    const isAnchored = folder !== "" || /^(?:\*\*\/)?[^/]*$/.test(limit);
    return isAnchored && covers(limit, narrowed) ? narrowed : [];
  });
}
