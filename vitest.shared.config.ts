import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

// The checks on third-party data, which is kept beside the repository in ../shared.
export default defineConfig({ test: { ...base.test, include: ["packages/*/checks/**/*.shared.test.ts"] } });
