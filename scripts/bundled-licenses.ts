import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "tsup";

type EsbuildPlugin = NonNullable<Options["esbuildPlugins"]>[number];

const PACKAGE_FOLDER = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/;

/** Ships the licence of each third-party package that a build inlines to load faster. */
export function bundledLicenses(outputFile = "dist/THIRD-PARTY-LICENSES.txt"): EsbuildPlugin {
  return {
    name: "bundled-licenses",
    setup(build) {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        const folders = new Map<string, string>();
        for (const input of Object.keys(metafile?.inputs ?? {})) {
          const [folder, name] = PACKAGE_FOLDER.exec(input) ?? [];
          if (folder && name) folders.set(name, folder);
        }
        if (folders.size === 0) return;
        const notices = [...folders].sort().map(([name, folder]) => `${name}\n\n${licenseOf(folder)}`);
        mkdirSync(join(outputFile, ".."), { recursive: true });
        writeFileSync(outputFile, notices.join("\n\n---\n\n"));
      });
    },
  };
}

function licenseOf(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (file) return readFileSync(join(folder, file), "utf8").trim();
  return `Licence: ${JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).license}`;
}
