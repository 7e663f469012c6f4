import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY, scratchProject } from "../scripts/test-support/scratch.js";

const WARNED_AND_BLOCKED = /^Run 1\n {2}ran python seed.py\n {2}ran python3 seed.py\nRun 2\n {2}ran python3 seed.py\n$/;
const DEMO = new RegExp(
  [
    /fires on calls of `git push --force`/,
    /agent edits +generated\/client.ts\n +mem says +Never edit files in `generated\/`/,
    /agent runs +npm run seed +→ fails: .*Missing script/,
    /new conversation starts\)\n +mem says .*`cd db` first\n +agent runs +cd db && npm run seed +→ works/,
    /git push -f origin main +→ blocked: Never run.*\n.*git push origin main +→ allowed/,
    /Never run `prisma migrate reset`.*\n +from subtask-01-schema.md:28/,
    /npx prisma migrate reset\n +mem says +Never run `prisma migrate reset`/,
  ]
    .map(({ source }) => source)
    .join("[^]*"),
);
const EXPECTED_OUTPUT = {
  "demo.mjs": DEMO,
  "ai-sdk-agent.mjs": WARNED_AND_BLOCKED,
  "openai-agent.mjs": WARNED_AND_BLOCKED,
  "many-tenants.mjs": /acme: .*force.*staging.*globex: [^\n]*force`\n.*deleted: [^\n]*force`\n$/s,
  "custom-hook.mjs": /\$ ls\n\{\}.*installs with pnpm.*Still applies.*"deny"/s,
  "draft-to-promotion.mjs": /promoted it.*published: \.claude\/skills/s,
  "extract-in-your-agent.mjs": /Saved memories\/.*Ask the user: .*conflicts with "Use OFFSET for paging"/s,
  "extract-with-a-model.mjs": /Kept: Freeze the clock.*Dropped: Retry uploads/s,
  "in-process-hooks.mjs": /nothing to say.*was blocked.*References to .*: 1/s,
  "your-own-agent.mjs": /always apply.*release notes.*was blocked.*pnpm add zod.*Cited: Install packages with pnpm/s,
  "own-storage-adapter.mjs": /ok {2}racing updates lose no increment/,
  "routing-that-learns.mjs": /-> quick-fix.*-> bisect.*no good match/s,
  "track-citations.mjs": /reference 3 .*strengthen/s,
};
// `npm run test:postgres` and `npm run test:agent-sdk` run these.
const NEED_MORE = ["shared-postgres.mjs", "claude-agent.mjs"];

const folder = join(REPOSITORY, "examples");

test.each(readdirSync(folder).filter((name) => name.endsWith(".mjs") && !NEED_MORE.includes(name)))("%s", (name) => {
  const project = scratchProject();
  expect(project.node([join(folder, name)])).toMatchObject({
    status: 0,
    stderr: "",
    stdout: expect.stringMatching(EXPECTED_OUTPUT[name]),
  });
  expect(project.git("status", "--porcelain")).toBe("");
});
