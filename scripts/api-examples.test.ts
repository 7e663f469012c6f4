import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, writeFiles } from "./test-support/scratch.js";
import { typeErrors } from "./test-support/type-errors.js";
import { publicSubpaths, publishedPackages, REPOSITORY } from "./workspace.js";

const libraries = publishedPackages().filter(({ manifest }) => publicSubpaths(manifest).length > 0);

/** Each `@example` in a package's source, with the name of the export that it stands on. */
function examplesOf(folder) {
  return readdirSync(join(folder, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .flatMap((file) =>
      readFileSync(join(folder, "src", file), "utf8")
        .split("* @example\n")
        .slice(1),
    )
    .map((rest) => {
      const [, comment, name] = /^(.*?)\*\/\nexport (?:async )?\S+ (\w+)/s.exec(rest);
      return { name, code: comment.replace(/^ \* ?/gm, "").replace(/^```.*/gm, "") };
    });
}

test.each(libraries)("every create… function of $name has an example", ({ folder }) => {
  const api = readFileSync(join(folder, "api.txt"), "utf8");
  const factories = [...api.matchAll(/^function (create\w+)/gm)].map(([, name]) => name);
  // The SDK passes on a function of core.
  const shown = [folder, join(REPOSITORY, "packages/core")].flatMap(examplesOf).map(({ name }) => name);
  expect(examplesOf(folder)).not.toEqual([]);
  expect(shown).toEqual(expect.arrayContaining(factories));
});

test("every example compiles against the built types", () => {
  const files = libraries.flatMap((library) =>
    examplesOf(library.folder).map(({ name, code }, i) => [`${library.name}.${name}.${i}.mts`, code]),
  );
  const folder = scratchFolder();
  writeFiles(folder, Object.fromEntries(files));
  symlinkSync(join(REPOSITORY, "node_modules"), join(folder, "node_modules"), "junction");
  expect(typeErrors(files.map(([name]) => join(folder, name)))).toBe("");
});
