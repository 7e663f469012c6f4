// When your agent finishes a task, hand its notes to the extractor and save what is worth keeping.
import { createInMemoryStorage, createMemoryStore } from "@mem/core";
import { applyReview, extract, planReview } from "@mem/extract";

const notes = `# Speed up the product search

## Work log

- Added the index and ran the tests.
- Issue: The search timed out in production, because the trigram index is ignored for queries under 3 characters.
- Fix: Use a prefix match for short queries.

## Lessons learned

- Never use OFFSET for paging, because deep pages scan every skipped row.
`;

// For a project on disk, use createFsStorage({ root }) from @mem/fs-store.
const storage = createInMemoryStorage();
await createMemoryStore({ storage }).create({ type: "learning", title: "Use OFFSET for paging" });

const extraction = await extract({ storage, source: "product-search", files: [{ path: "notes.md", text: notes }] });
for (const { type, title, evidence } of extraction.candidates) {
  console.log(`[${type}] ${title} (${evidence[0].file}:${evidence[0].from})`);
}

// yolo saves what is safe to save. A contradiction comes back as a question for your user.
const plan = await planReview({ storage, extraction, yolo: true });
await applyReview({ storage, plan });
for (const { path } of plan.outcomes) console.log(`Saved ${path}`);
for (const { message } of plan.questions) console.log(`Ask the user: ${message}`);
