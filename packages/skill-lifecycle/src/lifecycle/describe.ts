import { updateText } from "@mem/core/internal";
import { editFrontMatter, parseSkillFile, withFieldsQuoted } from "@mem/core/internal/formats";
import type { StoredSkill } from "../files/load-skills.js";
import { updateMeta } from "../files/meta.js";
import { shortSha256 } from "../hash.js";
import type { Procedure } from "../input/completion.js";
import { renderSkill } from "../procedure/skill-text.js";
import type { Workspace } from "../workspace.js";

export function isAsWritten({ text, meta }: StoredSkill): boolean {
  return meta.skillHash === shortSha256(text);
}

/** The skill's text with this procedure. Other front matter stays, and so does the description if none is given. */
export function describedText(skill: StoredSkill, procedure: Partial<Procedure>): string {
  const { name, path, text, meta } = skill;
  const hasFrontMatter = Object.keys(parseSkillFile(text, path).data).length > 0;
  const description = procedure.description ?? (hasFrontMatter ? skill.description : undefined);
  const rendered = renderSkill(name, meta.tags, { ...procedure, description });
  if (!hasFrontMatter) return rendered;
  const file = parseSkillFile(rendered, path);
  return editFrontMatter(withFieldsQuoted(text), path, { name: file.name, description: file.description }, file.body);
}

/** Text that we did not write is first saved beside it. Returns `false` if the file has changed or moved. */
export async function writeProcedure({ storage }: Workspace, skill: StoredSkill, text: string): Promise<boolean> {
  if (text !== skill.text && !isAsWritten(skill)) {
    await updateText(storage, `${skill.folder}/SKILL.${shortSha256(skill.text, 6)}.bak`, () => skill.text);
  }
  let written = false;
  await updateText(storage, skill.path, (current) => {
    written = current === skill.text || current === text;
    return written ? text : current;
  });
  if (written)
    await updateMeta(storage, skill, (meta) => (meta.promotedAt ? undefined : { skill_hash: shortSha256(text) }));
  return written;
}
