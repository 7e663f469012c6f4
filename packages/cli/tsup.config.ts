import { defineConfig, type Options } from "tsup";
import { bundledLicenses } from "../../scripts/bundled-licenses.js";
import { grayMatterWithoutEngines } from "../../scripts/gray-matter-without-engines.js";

const shared: Options = { target: "node20", removeNodeProtocol: false };

/** esbuild leaves other characters in patterns, raw templates included, and one of them doubles the source in memory. */
function escaped(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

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
    // This picks the dependencies' ES module builds, which shake and start faster.
    platform: "neutral",
    external: [/^node:/],
    splitting: false,
    minify: true,
    // bin/mem-hook.cjs calls this function. Wrapping the text there would copy all of it for each event.
    banner: { js: "(function (module, require) {" },
    footer: { js: "})" },
    esbuildPlugins: [bundledLicenses(), grayMatterWithoutEngines],
    plugins: [{ name: "ascii-only", renderChunk: (code) => ({ code: code.replace(/[^\0-\x7f]/g, escaped) }) }],
    esbuildOptions(options) {
      // The code runs as a plain script, which cannot import. jsonc-parser's `main` cannot be bundled.
      options.supported = { "dynamic-import": false };
      options.mainFields = ["module", "main"];
    },
  },
]);
