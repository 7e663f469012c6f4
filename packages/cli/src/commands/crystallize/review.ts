import { lintManifest, type Manifest, type ManifestMemory } from "@mem/triggers/crystallize";
import { print } from "../../terminal/output.js";
import { askText, cancelled, choose } from "../../terminal/prompts.js";
import { formatIssues, formatPreview } from "./format.js";

const EDITABLE = [
  "description",
  "events",
  "trigger_prompt",
  "trigger_pretool",
  "trigger_pretool_content",
  "trigger_pretool_content_not",
  "inject",
];
const CANCEL = { id: "cancel", label: "Cancel" };

/** The preview and the lint gate, until the user accepts the manifest. */
export async function reviewManifest(proposed: Manifest, replaced: readonly string[]): Promise<Manifest> {
  for (let manifest = proposed; ; manifest = await editOne(manifest)) {
    if (manifest.memories.length === 0) return manifest;
    print(`\n${formatPreview(manifest, replaced)}`);
    const options = [{ id: "proceed", label: "Proceed" }, { id: "edit", label: "Edit one" }, CANCEL];
    let answer = await choose("Crystallize these memories?", options);
    const lint = lintManifest(manifest);
    if (answer === "proceed" && lint.errors.length + lint.warnings.length > 0) {
      print(`\n${formatIssues(lint)}`);
      const proceed = lint.errors.length === 0 ? [{ id: "proceed", label: "Proceed despite warnings" }] : [];
      answer = await choose("The lint has findings.", [...proceed, { id: "edit", label: "Fix and retry" }, CANCEL]);
    }
    if (answer === "cancel") throw cancelled();
    if (answer === "proceed") return lint.manifest ?? manifest;
  }
}

async function editOne({ memories }: Manifest): Promise<Manifest> {
  const name = await choose(
    "Which memory?",
    memories.map((memory) => ({ id: memory.name, label: memory.name })),
  );
  const memory = memories.find((each) => each.name === name) as ManifestMemory;
  const shown = (field: string): string => [memory[field] ?? []].flat().join(",");
  const fields = EDITABLE.map((id) => ({ id, label: `${id}: ${shown(id).slice(0, 70)}` }));
  const field = await choose("Which field?", [...fields, { id: "drop", label: "Leave this memory out" }]);
  if (field === "drop") return { memories: memories.filter((each) => each !== memory) };
  const value = await askText(field, shown(field));
  // The lint reads a line of text as a trigger file would, which splits a list at its commas.
  const edited = lintManifest({ memories: [{ ...memory, [field]: value }] }).manifest?.memories[0] ?? memory;
  return { memories: memories.map((each) => (each === memory ? edited : each)) };
}
