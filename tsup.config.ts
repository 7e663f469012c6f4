import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { defineConfig } from "tsup";
import { bundledLicenses } from "./scripts/bundled-licenses.js";

// tsup runs in each library's folder and finds this file. The export "./text" is built from src/text/index.ts.
const { exports } = JSON.parse(readFileSync("package.json", "utf8")) as { exports: Record<string, unknown> };
const entries = Object.keys(exports)
  .filter((subpath) => subpath !== "./package.json")
  .map((subpath) => posix.join(subpath, "index"));

export default defineConfig({
  entry: Object.fromEntries(entries.map((entry) => [entry, `src/${entry}.ts`])),
  tsconfig: "../../tsconfig.base.json",
  format: "esm",
  target: "node20",
  // devDependencies are inlined, because loading their many files costs several times Node's own start-up.
  // "neutral" picks their ES module builds, which shake and need no `require`.
  platform: "neutral",
  external: [/^node:/],
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
  },
  dts: true,
  clean: true,
  removeNodeProtocol: false,
  esbuildPlugins: [bundledLicenses()],
});
