import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["scripts/install-check/*.check.ts"],
    fileParallelism: false,
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});
