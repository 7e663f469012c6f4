import { type Config, createConfig } from "@mem/core";
import { CONFIG_PATH, foldKey, isRecord } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";
import { applyEdits, type JSONPath, modify } from "jsonc-parser";

/** A config that the original tool can read too: flags as an array of strings, and every `cruxMemories` default. */
export function newConfig(workDirs: string[]): string {
  const { platform, flags, cruxMemories } = createConfig();
  const flagList = Object.entries(flags).map(([name, value]) => ({ [name]: String(value) }));
  return `${JSON.stringify({ platform, flags: flagList, cruxMemories, extract: { workDirs } }, null, 2)}\n`;
}

/** Enables memories and adds work folders in place, so that comments, order and unknown keys stay. */
export function editConfig(original: string, config: Config, workDirs: string[]): string {
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  let text = original;
  const set = (path: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  };
  const json = parseJson(original, CONFIG_PATH) as Record<string, unknown>;

  if (!config.flags.enableMemories) {
    const flagsKey = keyIn(json, "flags");
    const flags = json[flagsKey];
    if (Array.isArray(flags)) {
      const index = flags.findIndex((flag) => keyIn(flag, "enableMemories") in flag);
      if (index < 0) set([flagsKey, -1], { enableMemories: "true" });
      else set([flagsKey, index, keyIn(flags[index], "enableMemories")], "true");
    } else if (isRecord(flags)) set([flagsKey, keyIn(flags, "enableMemories")], "true");
    else set([flagsKey], [{ enableMemories: "true" }]);
  }

  const known = [config.cruxMemories.dream.workDir, ...config.extract.workDirs];
  const extractKey = keyIn(json, "extract");
  for (const folder of workDirs.filter((found) => !known.includes(found))) {
    set([extractKey, keyIn(json[extractKey], "workDirs"), -1], folder);
  }
  return text;
}

/** The key as this file spells it. */
function keyIn(object: unknown, key: string): string {
  return (isRecord(object) && Object.keys(object).find((own) => foldKey(own) === foldKey(key))) || key;
}
