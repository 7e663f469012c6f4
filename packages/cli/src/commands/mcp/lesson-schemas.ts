import * as z from "zod";

export const type = z
  .enum(["core", "redflag", "goal", "learning", "idea"])
  .describe(
    "core: a rule that always holds; redflag: a pitfall; goal: a numeric target; learning: what worked; idea: untried",
  );

export const lesson = {
  type,
  title: z.string().describe("An instruction that names its subject, at most 120 characters"),
  description: z.string().describe("Makes sense months later, without its source"),
  tags: z.array(z.string()).optional(),
};

export const RESOLUTIONS = ["keep-existing", "replace", "merge", "keep-both"] as const;

export const NOTES = {
  note: z.string().optional().describe("With keep-both: when the new lesson applies"),
  existing_note: z.string().optional().describe("With keep-both: when the stored memory applies"),
};

// The SDK checks the keys, and its messages say how to mend a condition.
const condition = z.record(z.string(), z.unknown());

export const when = z
  .union([condition, z.array(condition)])
  .optional()
  .describe(
    'What the mistake looks like, in literals and never regexes. One condition or a list; any entry fires. {"runs":["npm install"]}: that program with those arguments, in any order. {"edits":["src/**/*.ts"]}: a write to such a path. {"asks":["release notes"]}: a prompt with all those words. {"fails":["EACCES"]}: output with that text. {"always":true}: at the start of each conversation. "containing" and "unless" lists narrow runs and edits by the command line or new text (* is any text in a line).',
  );
