import { defineConfig } from "tsup";
import { libraryBuild } from "../../scripts/library-build.js";

const build = libraryBuild();

// gray-matter only splits files here, so it is inlined without its file reader and its engines, one of which is `eval`.
build.esbuildPlugins?.push({
  name: "gray-matter-without-engines",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^fs$|\/engines$/ }, ({ path, importer }) =>
      importer.includes("gray-matter") ? { path, namespace: "left-out" } : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: "left-out" }, () => ({ contents: "module.exports = {};" }));
  },
});

export default defineConfig(build);
