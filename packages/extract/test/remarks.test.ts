import { extract } from "@mem/extract";
import { createFsStorage, createGit } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchProject } from "../../../scripts/test-support/scratch.js";

const OLD = "// Never reorder these, because the parser breaks on a late header.\nexport {};\n";
const UPLOAD = `${OLD}
// Reads the file.
// biome-ignore lint: no reason

// Workaround: Safari silently drops \`Blob\` uploads over 2 GB,
// so they go out in slices.
export const SLICE = 2 ** 30;
`;
const MESSAGE =
  "fix: pin sharp\n\nNever upgrade `sharp` past 0.32, because newer builds crash on Alpine.\n\nCo-authored-by: A <a@example.com>";

function finishedWork() {
  const project = scratchProject({ "src/upload.ts": OLD });
  project.commit("Start");
  project.write({ "specs/upload/tasks.md": "- [x] Upload\n" });
  project.commit("Plan the upload");
  project.write({ "src/upload.ts": UPLOAD, "vendor/a.js": OLD });
  project.commit(MESSAGE);
  const { root, env } = project;
  const run = (options) => extract({ storage: createFsStorage({ root }), git: createGit({ root, env }), ...options });
  return { project, run };
}

test("a workaround's comment and a commit message give lessons, and old or routine comments do not", async () => {
  const { project, run } = finishedWork();
  const { candidates } = await run({ path: "specs/upload" });
  expect(candidates.map(({ evidence }) => evidence[0]).sort((a, b) => a.from - b.from)).toMatchObject([
    { file: `commit ${project.git("rev-parse", "--short", "HEAD").trim()}`, from: 3, to: 3 },
    { file: "src/upload.ts", from: 7, to: 8 },
  ]);
  const quoted = { ...candidates[0], evidence: [{ quote: "uploads over 2 GB, so they go out in slices" }] };
  expect((await run({ path: "specs/upload", candidates: [quoted] })).candidates).toMatchObject([
    { evidence: [{ file: "src/upload.ts", from: 7, to: 8 }] },
  ]);
});

test("what the next item's commits say is credited to that item alone", async () => {
  const { project, run } = finishedWork();
  project.write({
    "specs/mail/tasks.md": "- [x] Mail\n",
    "src/mail.py": "send(size=50)  # Never send over 50 at once, because the relay silently drops the rest\n",
  });
  project.commit("Add mail");
  const { candidates } = await run({ finished: true });
  expect(candidates.map(({ source }) => source).sort()).toEqual(["mail", "upload", "upload"]);
  expect(candidates.flatMap(({ alsoFrom = [] }) => alsoFrom)).toEqual([]);
});
