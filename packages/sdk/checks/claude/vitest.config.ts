import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "../../node_modules/.vite",
  test: { include: ["*.clients.ts"], testTimeout: 300_000, fileParallelism: false, reporters: "verbose" },
});
