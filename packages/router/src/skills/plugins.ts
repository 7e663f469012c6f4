import type { Storage } from "@mem/core";
import { isRecord, joinPath, readText } from "@mem/core/internal";
import { parseJson } from "@mem/core/internal/formats";

/** A folder of skills below the user's home that a plugin brings. */
export interface PluginFolder {
  root: string;
  /** The prefix of its skills' names. */
  plugin?: string;
  /** Its versions lie side by side below `root`. */
  isVersioned?: boolean;
}

export type Report = (file: string, error: unknown) => void;
type Locate = (path: string) => string;

const [CLAUDE, CODEX, GEMINI] = [".claude/plugins", ".codex/plugins", ".gemini/extensions"];
/** Where the hosts keep plugins, below the user's home. */
export const PLUGIN_FOLDERS: readonly string[] = [CLAUDE, CODEX, GEMINI];

/** The skill folders of the plugins that are turned on. Caches also hold old versions and plugins that are not. */
export async function pluginFolders(
  project: Storage,
  home: Storage,
  locate: Locate,
  report: Report,
): Promise<PluginFolder[]> {
  return [
    ...(await claudePlugins(project, home, locate, report)),
    ...(await codexPlugins(home, locate)),
    { root: GEMINI },
  ];
}

async function claudePlugins(project: Storage, home: Storage, locate: Locate, report: Report): Promise<PluginFolder[]> {
  async function read(storage: Storage, usual: string): Promise<Record<string, unknown>> {
    const path = storage === home ? locate(usual) : usual;
    try {
      return fieldsOf(parseJson((await readText(storage, path)) ?? "{}", path));
    } catch (error) {
      report(storage === home ? `~/${path}` : path, error);
      return {};
    }
  }

  const installed = Object.entries(fieldsOf((await read(home, `${CLAUDE}/installed_plugins.json`)).plugins));
  if (installed.length === 0) return [];
  const settings = [
    await read(home, ".claude/settings.json"),
    await read(project, ".claude/settings.json"),
    await read(project, ".claude/settings.local.json"),
  ];
  const enabled = Object.assign({}, ...settings.map(({ enabledPlugins }) => fieldsOf(enabledPlugins)));
  const folders: PluginFolder[] = [];
  for (const [id, listed] of installed) {
    const installs = [listed].flat().map(fieldsOf);
    const personal = installs.find(({ projectPath }) => projectPath === undefined);
    if (!(enabled[id] ?? personal)) continue;
    const path = String((personal ?? installs.at(-1))?.installPath).replaceAll("\\", "/");
    const plugins = `/${locate(CLAUDE)}/`;
    const at = path.lastIndexOf(plugins);
    if (at < 0) continue;
    const folder = joinPath(CLAUDE, path.slice(at + plugins.length).replace(/\/$/, ""));
    const { name, skills } = await read(home, `${folder}/.claude-plugin/plugin.json`);
    const plugin = typeof name === "string" ? name : id.replace(/@[^@]*$/, "");
    const named = [skills].flat().filter((each): each is string => typeof each === "string" && !each.includes(".."));
    for (const root of new Set(["skills", ...named.map((each) => each.replace(/^\.(?:\/|$)|\/$/g, ""))]))
      folders.push({ root: joinPath(folder, root), plugin });
  }
  return folders;
}

/** Codex writes a table `[plugins."name@marketplace"]` for each one. */
async function codexPlugins(home: Storage, locate: Locate): Promise<PluginFolder[]> {
  const config = (await readText(home, locate(".codex/config.toml")).catch(() => undefined)) ?? "";
  return [...config.matchAll(/^\[plugins\."(\w[\w.-]*)@(\w[\w.-]*)"\]([^[]*)/gm)]
    .filter(([, , , table = ""]) => !/^\s*enabled\s*=\s*false/m.test(table))
    .map(([, plugin, marketplace]) => ({ root: `${CODEX}/cache/${marketplace}/${plugin}`, plugin, isVersioned: true }));
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}
