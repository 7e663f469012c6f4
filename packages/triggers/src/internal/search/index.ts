// Search at the prompt, outside the compatibility promise. It loads word lists, which tool events can do without.
export { indexForPrompts, type PromptIndex, searchPrompt } from "../../search/prompt-search.js";
