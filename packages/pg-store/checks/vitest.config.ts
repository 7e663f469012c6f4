import { defineConfig } from "vitest/config";
import base from "../../../vitest.config.js";

// Each file starts a PostgreSQL server of its own on a scratch folder.
export default defineConfig({ test: { ...base.test, include: ["packages/pg-store/checks/*.test.ts"] } });
