import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import { type Config, createConfig, loadConfig } from "@mem/core";
import { createFsStorage } from "@mem/fs-store";
import { createSkillLifecycle, type SkillLifecycle } from "@mem/skill-lifecycle";
import type { Context } from "../../context.js";

/** The skills of the project, or of the workspace that the original tool's variable names. */
export async function openSkills(context: Context): Promise<{ skills: SkillLifecycle; config: Config }> {
  const workspace = context.env.AUTO_SKILL_WORKSPACE;
  const root = workspace
    ? resolve(
        context.cwd,
        workspace.replace(/^~(?=\/|$)/, () => context.userFolders().home),
      )
    : context.project.root;
  const storage = createFsStorage({ root });
  const config = (await loadConfig(storage)) ?? createConfig();
  const folder = stateFolder(context, root);
  const state = folder === undefined ? undefined : createFsStorage({ root: folder, durable: false });
  return { skills: createSkillLifecycle({ storage, config, root, state }), config };
}

function stateFolder(context: Context, root: string): string | undefined {
  try {
    return join(context.userFolders().state, "skills", createHash("sha256").update(root).digest("hex").slice(0, 16));
  } catch {
    // Without a home folder, only `mem skills extract` is lost.
    return undefined;
  }
}
