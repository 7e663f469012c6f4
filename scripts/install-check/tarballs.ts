import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { writeFiles } from "../test-support/scratch.js";
import { publicSubpaths, publishedPackages } from "../workspace.js";

interface Tarballs {
  /** A scratch folder outside the checkout. */
  top: string;
  tarballs: string[];
  tarball(name: string): string;
  /** Installs into a new folder of `top`, and gives its path. */
  install(name: string, specs: readonly string[]): string;
}

// npm keeps its registry settings, but not what `npm run` says about this checkout.
const installEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(?:npm_(?:package|lifecycle|command|config_local_prefix)|NODE_ENV|VITEST)/.test(name),
  ),
);

export function publicEntries(): string[] {
  return publishedPackages().flatMap(({ manifest }) =>
    publicSubpaths(manifest).map((subpath) => posix.join(manifest.name, subpath)),
  );
}

/** Packs every package for the calling test file. */
export function useTarballs(): Tarballs {
  const packages = publishedPackages();
  const top = realpathSync(mkdtempSync(join(tmpdir(), "mem-install-")));
  const tarball = (name: string): string => join(top, `${name}.tgz`);
  beforeAll(() => {
    for (const { name, folder } of packages) execFileSync("pnpm", ["pack", "--out", tarball(name)], { cwd: folder });
  });
  afterAll(() => rmSync(top, { recursive: true, force: true }));

  function install(name: string, specs: readonly string[]): string {
    const folder = join(top, name);
    writeFiles(folder, { "package.json": '{ "private": true }' });
    execFileSync("npm", ["install", "--no-audit", "--no-fund", ...specs], {
      cwd: folder,
      env: installEnv,
      stdio: "pipe",
    });
    copyFileSync(new URL("use-libraries.mjs", import.meta.url), join(folder, "use-libraries.mjs"));
    return folder;
  }
  return { top, tarball, tarballs: packages.map(({ name }) => tarball(name)), install };
}
