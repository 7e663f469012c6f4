import { createConfig, createInMemoryStorage } from "@mem/core";
import { createSkillLifecycle } from "@mem/skill-lifecycle";

export const DAY = 86_400_000;
export const PROCEDURE = {
  description: "Draft release notes from merged pull requests. Use when a version is about to ship.",
  steps: ["List the pull requests merged since the last tag.", "Group them by label."],
};

export function workspace(settings = {}, storage = createInMemoryStorage()) {
  const clock = { time: Date.parse("2026-03-01T12:00:00Z") };
  const config = createConfig({ skills: settings });
  const skills = createSkillLifecycle({ storage, config, now: () => new Date(clock.time), root: "/home/ann/shop" });
  const read = async (path) => {
    const bytes = await storage.read(path);
    return bytes && new TextDecoder().decode(bytes);
  };
  const paths = async (folder = "") => (await storage.list(folder, { recursive: true })).map(({ path }) => path);
  return {
    storage,
    skills,
    clock,
    read,
    paths,
    write: (path, content) => storage.update(path, () => (content === undefined ? undefined : Buffer.from(content))),
    dump: async () =>
      (await Promise.all((await paths()).map(async (path) => `${path}\n${await read(path)}`))).join("\n"),
    complete: (summary, more = {}) => skills.report({ status: "success", toolCalls: 7, summary, ...more }),
    change: async (action?, name?, more = {}) => skills.apply(await skills.plan(action && { action, name, ...more })),
    stages: async () => Object.fromEntries((await skills.list()).skills.map(({ name, stage }) => [name, stage])),
  };
}

/** A workspace with the draft `release-notes`. */
export async function withDraft(settings = {}, storage = createInMemoryStorage()) {
  const made = workspace(settings, storage);
  await made.complete("Draft the release notes", { name: "release-notes", procedure: PROCEDURE });
  return made;
}

export async function withPromoted(settings = {}) {
  const made = await withDraft(settings);
  await made.change("promote", "release-notes");
  return made;
}
