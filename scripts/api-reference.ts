// npm run docs:api: writes the API reference of the public entry points to api-reference/. Any warning fails it.
import { join, posix } from "node:path";
import { Application, Converter } from "typedoc";
import { publicSubpaths, publishedPackages, REPOSITORY } from "./workspace.js";

const entries = publishedPackages().flatMap(({ name, manifest }) =>
  publicSubpaths(manifest).map((subpath) => ({
    folder: posix.join(name, "src", subpath),
    importPath: posix.join(manifest.name, subpath),
  })),
);

const typedoc = await Application.bootstrapWithPlugins({
  name: "mem",
  entryPoints: entries.map(({ folder }) => `packages/${folder}/index.ts`),
  readme: "none",
  disableSources: true,
  excludeExternals: true,
  // `npm run typecheck` does that.
  skipErrorChecking: true,
  // A type that an export mentions gets a page too, even when it has no export of its own.
  plugin: ["typedoc-plugin-missing-exports"],
});

// TypeDoc names a module after its folder, and a reader looks for the path to import.
typedoc.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
  for (const module of project.children ?? [])
    module.name = entries.find(({ folder }) => folder === module.name)?.importPath ?? module.name;
});

typedoc.options.setValue("internalModule", "not exported");

const project = await typedoc.convert();
if (project) {
  typedoc.validate(project);
  await typedoc.generateDocs(project, join(REPOSITORY, "api-reference"));
}
process.exitCode = !project || typedoc.logger.hasErrors() || typedoc.logger.hasWarnings() ? 1 : 0;
