import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Checks that need more than Node and git live in packages/*/checks and have their own scripts.
    include: ["packages/*/test/**/*.test.ts", "examples/**/*.test.ts", "scripts/**/*.test.ts"],
    // Tests import the built packages, as users do, so Node loads them untransformed.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
