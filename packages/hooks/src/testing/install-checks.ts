import assert from "node:assert/strict";
import type { Storage } from "@mem/core";
import { readText } from "@mem/core/internal";
import { createInstaller } from "../install/installer.js";
import { type Checks, storageOf } from "./fixture.js";

const command = ["/this-machine/node", "/this-machine/mem-hook.cjs"];
const EVERYTHING = { mcpCommand: ["mem", "mcp"], skills: [{ name: "sample", text: "A skill.\n" }] };

async function textsIn(storage: Storage): Promise<Record<string, string | undefined>> {
  const entries = await storage.list("", { recursive: true });
  return Object.fromEntries(await Promise.all(entries.map(async ({ path }) => [path, await readText(storage, path)])));
}

export const installChecks: Checks = {
  async "installing twice changes nothing, and uninstalling restores the settings"(host) {
    for (const user of host.layout.user ? [false, true] : [false]) {
      const { hooksFile } = (user && host.layout.user) || host.layout;
      const foreign = "module" in host.layout.hooks ? {} : { [hooksFile]: '{\n\t"theirs": true\n}\n' };
      for (const files of [{}, foreign]) {
        const storage = await storageOf(files);
        const installer = createInstaller({ storage, command, user, portable: true });
        await installer.apply(await installer.planInstall({ host, ...EVERYTHING }));
        assert.deepEqual((await installer.planInstall({ host, ...EVERYTHING })).changes, []);
        const { hooks, ...rest } = await installer.inspect({ host });
        assert.deepEqual(rest, { missingEvents: [], mcp: true });
        assert.ok(hooks.every(({ current }) => current));
        await installer.apply(await installer.planUninstall({ host }));
        const left = await textsIn(storage);
        // A file that had no version keeps the one that it needed.
        assert.deepEqual(Object.keys(left), Object.keys(files));
        for (const text of Object.values(left))
          assert.match(text ?? "", /^\{\n\t"theirs": true(?:,\n\t"version": 1)?\n\}\n$/);
      }
    }
  },

  async "the shared settings name no path of this machine"(host) {
    const installer = createInstaller({ storage: await storageOf({}), command, portable: true });
    const written = JSON.stringify((await installer.planInstall({ host })).changes);
    assert.match(written, /mem-hook/);
    assert.doesNotMatch(written, /this-machine/);
  },

  async "every event that is registered or spoken on is one that the host translates"(host, fixture) {
    const { hooks } = host.layout;
    const names = [...("events" in hooks ? hooks.events : []), ...host.speaksOn];
    assert.deepEqual(
      names.filter((name) => host.toEvents(name, fixture.prompt("hello")) === undefined),
      [],
    );
  },

  async "skills are installed where the host looks for them"({ layout, skillFolders }) {
    assert.ok(skillFolders.includes(layout.skillsFolder), `${layout.skillsFolder} is not among the skillFolders`);
  },
};
