import { readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { Options } from "tsup";
import { bundledLicenses } from "./bundled-licenses.js";

// Each file that Node resolves adds to a hook's start-up, so these carry their own copy of core's small helpers.
const HOT_PATH = ["@mem/fs-store", "@mem/triggers"];

/** An inlined CommonJS package would `require` Node's modules, which neither an ES module nor a Worker can do. */
const builtInsOnUse: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "built-ins-on-use",
  setup(esbuild) {
    // gray-matter's `fs` is left out by core's own build.
    esbuild.onResolve({ filter: /^[a-z_]+$/ }, ({ path, kind, importer }) =>
      kind === "require-call" && isBuiltin(path) && !importer.includes("gray-matter")
        ? { path, namespace: "built-in" }
        : undefined,
    );
    esbuild.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule("node:${path}");`,
    }));
  },
};

/** The build of the library in the current folder. The export "./text" is built from src/text/index.ts. */
export function libraryBuild(): Options {
  const { name, exports } = JSON.parse(readFileSync("package.json", "utf8")) as { name: string; exports: object };
  const entries = Object.keys(exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => posix.join(subpath, "index"));
  return {
    entry: Object.fromEntries(entries.map((entry) => [entry, `src/${entry}.ts`])),
    tsconfig: "../../tsconfig.base.json",
    format: "esm",
    target: "node20",
    dts: true,
    clean: true,
    // devDependencies are inlined, because loading their many files costs several times Node's own start-up.
    // "neutral" picks their ES module builds, which shake and need no `require`.
    platform: "neutral",
    external: [/^node:/],
    noExternal: HOT_PATH.includes(name) ? [/^@mem\/core\/internal(?:\/shell)?$/] : [],
    removeNodeProtocol: false,
    esbuildOptions(options) {
      options.mainFields = ["module", "main"];
    },
    esbuildPlugins: [bundledLicenses(), builtInsOnUse],
  };
}
