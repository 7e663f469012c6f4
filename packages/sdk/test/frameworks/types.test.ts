import { join } from "node:path";
import { expect, test } from "vitest";
import { typeErrors } from "../../../../scripts/test-support/type-errors.js";

const here = (path) => join(import.meta.dirname, path);

test.each([
  ["the SDK and the OpenAI adapter", "public-api.test-d.ts", {}],
  ["the adapter on AI SDK 6", "ai-sdk.test-d.ts", {}],
  ["the adapter on AI SDK 7", "ai-sdk.test-d.ts", { ai: [here("../../node_modules/ai-7/dist/index.d.ts")] }],
])("the types of %s", (_, file, paths) => expect(typeErrors(here(file), paths)).toBe(""));
