import { defineConfig, type Options } from "tsup";
import { grayMatterWithoutEngines } from "../../scripts/gray-matter-without-engines.js";
import { bundledLicenses } from "../../scripts/bundled-licenses.js";

const shared: Options = { target: "node20", removeNodeProtocol: false };

export default defineConfig([
  {
    ...shared,
    entry: { mem: "src/mem.ts", opencode: "src/hook/opencode.ts" },
    tsconfig: "../../tsconfig.base.json",
    format: "esm",
    // The two builds run at once.
    clean: ["!hook*.cjs", "!THIRD-PARTY-LICENSES.txt"],
  },
  {
    ...shared,
    entry: { hook: "src/hook/main.ts", "hook-handlers": "src/hook/handlers.ts" },
    // Its paths lead to the libraries' sources, from which unused modules can be left out whole.
    tsconfig: "../../tsconfig.json",
    format: "cjs",
    noExternal: [/^(?!node:)/],
    splitting: false,
    minify: true,
    // bin/mem-hook.cjs calls this function. Wrapping the text there would copy all of it for each event.
    banner: { js: "(function (module, require) {" },
    footer: { js: "})" },
    esbuildPlugins: [bundledLicenses(), grayMatterWithoutEngines],
    esbuildOptions(options) {
      // The code runs as a plain script, which cannot import. jsonc-parser's `main` cannot be bundled.
      options.supported = { "dynamic-import": false };
      options.mainFields = ["module", "main"];
    },
  },
]);
