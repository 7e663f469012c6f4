import type { KnipConfig } from "knip";
import manifest from "./package.json" with { type: "json" };
import tsconfig from "./tsconfig.json" with { type: "json" };

// Imports between packages lead to their sources, so that an unused export of an `internal` entry shows too.
const paths = Object.fromEntries(
  Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => [name, [`../../${path}`]]),
);
const tests = ["{test,checks}/**/*.{ts,mjs,cjs}", "!**/fixtures/**"];
const project = ["src/**"];

export default {
  ignoreBinaries: ["micromamba", "script", "unshare"],
  workspaces: {
    ".": {
      entry: ["examples/*.mjs", "scripts/**/*.{ts,mjs}", "vitest.shared.config.ts"],
      project: ["scripts/**", "examples/*.mjs", "examples/support/**"],
      // The root repeats the packages' dependencies for an install from git; scripts/architecture.test.ts checks that.
      ignoreDependencies: [
        ...Object.keys(manifest.dependencies),
        "@anthropic-ai/claude-agent-sdk",
        "typedoc-plugin-missing-exports",
      ],
    },
    "packages/*": { paths, project, entry: ["src/index.ts", "src/!(internal)/index.ts", ...tests] },
    "packages/cli": { paths, project, entry: ["src/hook/{main,handlers,opencode}.ts", ...tests] },
    // The cold import benchmark names each package in a string.
    "packages/bench": { paths, project, entry: ["src/**/*.{bench,quality}.ts"], ignoreDependencies: [/^@mem\//] },
  },
} satisfies KnipConfig;
