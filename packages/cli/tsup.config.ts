import { defineConfig } from "tsup";

export default defineConfig({
  entry: { mem: "src/mem.ts" },
  tsconfig: "../../tsconfig.base.json",
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
});
