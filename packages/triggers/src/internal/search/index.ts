// Search at the prompt, outside the compatibility promise. It loads word lists, which tool events can do without.
export { indexForPrompts, type PromptIndex, type SearchableMemory, updateIndex } from "../../search/prompt-index.js";
export { searchPrompt } from "../../search/prompt-search.js";
