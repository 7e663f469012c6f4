import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { createFsStorage } from "@mem/fs-store";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../scripts/test-support/scratch.js";
import { withDraft } from "./support.js";

async function linkedWorkspace(links) {
  const root = scratchFolder();
  const made = await withDraft({}, createFsStorage({ root, durable: false }));
  await made.write("skills/manual/mine/SKILL.md", "By hand");
  for (const [path, target] of Object.entries<string>(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    mkdirSync(join(root, target), { recursive: true });
    symlinkSync(join(root, target), join(root, path));
  }
  return made;
}

test.each(["skills/auto-draft/release-notes/more", "skills/auto-draft/alias", "skills/.staging/trash/x"])(
  "a link at %s does not lead a change into skills/manual",
  async (path) => {
    const { change, read, paths, complete, stages } = await linkedWorkspace({ [path]: "skills/manual/mine" });
    await complete("", { name: "alias" }).catch(() => {});
    await change("promote", "release-notes");
    await change();
    expect((await stages())["release-notes"]).toBe("promoted");
    expect(await paths("skills/manual")).toEqual(["skills/manual/mine/SKILL.md"]);
    expect(await read("skills/manual/mine/SKILL.md")).toBe("By hand");
  },
);

test("one host folder may be a link to the other", async () => {
  const { change } = await linkedWorkspace({ ".claude/skills": ".agents/skills" });
  const { done } = await change("promote", "release-notes");
  expect(done[0].publications.map(({ status }) => status)).toEqual(["published", "unchanged"]);
});
