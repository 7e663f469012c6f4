import type { Storage } from "@mem/core";
import { joinPath, updateText } from "@mem/core/internal";
import type { Settings } from "../options.js";
import type { UpkeepAction } from "./plan.js";

/** Adds what was done to the day's `rem-{yyyymmdd}.md`. Applying one plan twice adds it once. */
export function logSleep(storage: Storage, settings: Settings, today: string, actions: UpkeepAction[]): Promise<void> {
  const path = joinPath(settings.storage.archiveDir, `rem-${today.replaceAll("-", "")}.md`);
  const lines = actions.map((step) => {
    const change = "to" in step ? `${step.from} → ${step.to}, ` : "";
    return `- ${step.action.replace("_", " ")} \`${step.slug}\`: ${change}${step.reason}\n`;
  });
  const entry = `\n${lines.join("")}`;
  return updateText(storage, path, (text = `# REM sleep, ${today}\n`) => (text.endsWith(entry) ? text : text + entry));
}
