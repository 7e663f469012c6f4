// When your agent finishes a task, hand its notes to the extractor and save what is worth keeping.
import { createInMemoryStorage, createMem } from "@mem/sdk";

const notes = `# Speed up the product search

## Work log

- Added the index and ran the tests.
- Issue: The search timed out in production, because the trigram index is ignored for queries under 3 characters.
- Fix: Use a prefix match for short queries.

## Lessons learned

- Never use OFFSET for paging, because deep pages scan every skipped row.
`;

// For a project on disk, use createMem({ dir }).
const mem = createMem({ storage: createInMemoryStorage() });
await mem.remember("Use OFFSET for paging");

const extraction = await mem.extract({ files: [{ path: "notes.md", text: notes }] }, { source: "product-search" });
for (const { type, title, evidence } of extraction.candidates) {
  console.log(`[${type}] ${title} (${evidence[0].file}:${evidence[0].from})`);
}

// yolo saves what is safe to save. A contradiction comes back as a question for your user.
const { outcomes, questions } = await mem.review(extraction, { yolo: true });
for (const { path, arrives } of outcomes) console.log(`Saved ${path}\n${arrives}`);
for (const { message } of questions) console.log(`Ask the user: ${message}`);
