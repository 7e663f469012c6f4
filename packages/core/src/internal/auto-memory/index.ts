// Claude Code's auto-memory, for the other mem packages and outside the compatibility promise. This loads the YAML parser.
export {
  type AutoMemoryFolder,
  autoMemoryFolder,
  claudeFolder,
  encodeProjectPath,
  findAutoMemoryFolders,
  listNoteFiles,
} from "../../auto-memory/folders.js";
export { parseAutoMemoryIndex, parseAutoMemoryNote } from "../../auto-memory/parse-note.js";
export { type AutoMemoryNote, hashSource, readAutoMemoryNotes } from "../../auto-memory/read-notes.js";
