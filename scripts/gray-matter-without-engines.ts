import type { Options } from "tsup";

/** gray-matter only splits files here, so it is inlined without its file reader and its engines, one of which is `eval`. */
export const grayMatterWithoutEngines: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "gray-matter-without-engines",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^fs$|\/engines$/ }, ({ path, importer }) =>
      importer.includes("gray-matter") ? { path, namespace: "left-out" } : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents: "module.exports = {};" }));
  },
};
