// A model is a function from a request to text. Whatever it claims is checked against the source.
import { extract } from "@mem/extract";

const text = "Spent the morning on the flaky upload test. It only passed once I froze the clock.";

// A scripted stand-in, so that this runs offline. With the Vercel AI SDK, use
// fromAiSdk(yourModel) from "@mem/extract/ai-sdk" instead.
async function model() {
  const lesson = (title, quote) => ({ type: "learning", title, description: `${title}.`, evidence: [{ quote }] });
  const candidates = [
    lesson("Freeze the clock in the upload test", "It only passed once I froze the clock."),
    lesson("Retry uploads three times", "Three retries made it stable."),
  ];
  return JSON.stringify({ candidates, titles: [], verdicts: [] });
}

const { candidates, rejected } = await extract({ files: [{ path: "log.md", text }], model });

for (const { title, evidence } of candidates) console.log(`Kept: ${title} (${evidence[0].file}:${evidence[0].from})`);
for (const { title, reason } of rejected) console.log(`Dropped: ${title}. ${reason}`);
