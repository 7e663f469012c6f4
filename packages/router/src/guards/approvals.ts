import type { Storage } from "@mem/core";
import { updateText } from "@mem/core/internal";
import { type GuardStage, sha256 } from "./stages.js";

type Script = { stage: GuardStage; text: string };

export interface Approvals {
  has(script: Script): Promise<boolean>;
  set(script: Script, approved: boolean): Promise<void>;
}

/**
 * One file for each script's hash, listing where it may run. The project matters because the same script, copied into
 * another repository, would run that repository's `npm test`. Anything unreadable approves nothing.
 */
export function openApprovals(state: Storage, project: string): Approvals {
  const pathOf = async (text: string): Promise<string> => `guard-approvals/v1/${await sha256(text)}`;
  const lineOf = (stage: GuardStage): string => JSON.stringify([stage, project]);
  return {
    async has({ stage, text }) {
      const bytes = await state.read(await pathOf(text));
      return new TextDecoder().decode(bytes).split("\n").includes(lineOf(stage));
    },
    async set({ stage, text }, approved) {
      await updateText(state, await pathOf(text), (current = "") => {
        const others = current.split("\n").filter((line) => line !== "" && line !== lineOf(stage));
        const lines = approved ? [...others, lineOf(stage)] : others;
        return lines.length === 0 ? undefined : `${lines.join("\n")}\n`;
      });
    },
  };
}
