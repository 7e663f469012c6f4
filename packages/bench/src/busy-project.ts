import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { seededRandom } from "./measure.js";
import { generateTriggers, writeTriggerStore } from "./trigger-store.js";

/** What a busy project holds at scale 1. */
export const USUAL = { memories: 200, triggers: 100, runs: 2000, skills: 20, notes: 20, workFiles: 10, events: 500 };

/** Writes a seeded project and its user's notes. The made-up words follow the frequencies of real text. */
export function writeBusyProject(root: string, home: string, scale: number): void {
  const random = seededRandom(7);
  const syllable = (): string => `${"bdfgklmnprtvz"[random(13)]}${"aiou"[random(4)]}`;
  const vocabulary = Array.from({ length: 8000 }, () => syllable() + syllable() + syllable());
  const words = (count: number): string =>
    Array.from({ length: count }, () => vocabulary[Math.floor(vocabulary.length ** (random(1000) / 1000))]).join(" ");
  const times = <T>(usual: number, make: (i: number) => T): T[] =>
    Array.from({ length: usual * scale }, (_, i) => make(i));
  const write = (path: string, text: string, base = root): void => {
    mkdirSync(dirname(join(base, path)), { recursive: true });
    writeFileSync(join(base, path), text);
  };
  const now = new Date().toISOString();

  write(".crux/crux-memories.json", '{ "flags": [{ "enableMemories": "true" }] }\n');
  times(USUAL.memories, (i) => {
    const day = i % 50 === 49 ? "2020-01-01" : now.slice(0, 10);
    const prose = `title: "${words(7)}"\ndescription: "${words(25)}"\ntype: "learning"\nstrength: 1`;
    const fields = `${prose}\ncreated: ${day}\nmodified: ${day}\nsource: "adhoc"\ntags: [${words(4).replaceAll(" ", ", ")}]`;
    write(`memories/learning/m${i}.memory.md`, `---\nid: "${0xa00000 + i}"\n${fields}\n---\n\n${words(120)}\n`);
    if (i % 3 !== 0) return;
    const sources = `recent_references:\n  - spec: "a"\n    count: 1\n    last: ${day}`;
    const tracker = `slug: m${i}\nreferences: 1\nlast_referenced: ${day}\nstrength: 1\n${sources}\n`;
    write(`.crux/reference-tracking/m${i}.refs.yml`, tracker);
  });

  writeTriggerStore(root, USUAL.triggers * scale);
  const calls = generateTriggers(USUAL.triggers * scale).map(({ call }) => call);
  const events = times(USUAL.events, () => ({ hook_event_name: "PreToolUse", ...calls[random(calls.length)] }));
  write("events.jsonl", jsonLines(events));

  times(USUAL.skills, (i) => {
    const skill = (name: string): string => `---\nname: ${name}\ndescription: ${words(20)}\n---\n\n1. ${words(80)}\n`;
    write(`.claude/skills/s${i}/SKILL.md`, skill(`s${i}`));
    write(`skills/auto/a${i}/SKILL.md`, skill(`a${i}`));
    write(`skills/auto/a${i}/meta.json`, JSON.stringify({ created: now, invocation_count: 3, status: "PROMOTED" }));
  });
  const runs = times(USUAL.runs, (i) => ({
    id: `exp_${i}`,
    ts: now,
    skill: `s${random(USUAL.skills * scale)}`,
    trigger: "user_explicit",
    task_signature: { intent: "feature", scale: "multi_file", domain: "backend", keywords: words(4).split(" ") },
    outcome: { status: random(5) === 0 ? "failure" : "success", confidence: 0.8 },
    task_terms: words(10),
  }));
  write(".claude/memento/experience.jsonl", jsonLines(runs));

  const notes = join(home, ".claude/projects", root.replace(/[^a-zA-Z0-9]/g, "-"), "memory");
  times(USUAL.notes, (i) => {
    const rule = `Never run \`${words(2)}\` before ${words(6)}`;
    write(`n${i}.md`, `---\nname: n${i}\ndescription: ${rule}\ntype: feedback\n---\n${rule}. ${words(40)}.\n`, notes);
  });

  write("specs/item/_execution-state.yml", "status: completed\n");
  times(USUAL.workFiles, (i) => {
    const lessons = [1, 2, 3].map(() => `- Always ${words(5)} because ${words(10)}.`).join("\n");
    const account = Array.from({ length: 30 }, () => `${words(18)}.`).join("\n\n");
    write(`specs/item/task-${i}.md`, `# ${words(4)}\n\n${account}\n\n## Lessons learned\n\n${lessons}\n`);
  });
}

function jsonLines(values: readonly unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join("");
}
