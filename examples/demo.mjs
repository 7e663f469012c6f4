// The whole loop on a copy of ./shop, through the real `mem` and `mem-hook` commands. It touches nothing of yours.
import { basename } from "node:path";
import { conversation, mem } from "./support/shop-agent.mjs";

const say = (line) => console.log(`   ${line}`);
const heading = (text) => console.log(`\n${text}`);

console.log("mem on a copy of examples/shop. The agent is a script; every answer from mem is real.");

heading("1. The rules in AGENTS.md arrive when they matter.");
say("$ mem import --yolo");
const rules = mem("import", "--yolo").memories;
for (const { title, fires_on } of rules) {
  say(`  ${title}\n       ${fires_on.length > 0 ? `fires on ${fires_on.join(", ")}` : "found by search"}`);
}
const monday = conversation("monday");
say("agent edits  generated/client.ts");
say(`mem says     ${monday.beforeEdit("generated/client.ts").lesson}`);

heading("2. A mistake from one conversation is headed off in the next.");
say(`agent runs   ${monday.run("npm run seed")}`);
say(`agent runs   ${monday.run("cd db && npm run seed")}`);
monday.end();
say("(a new conversation starts)");
const tuesday = conversation("tuesday");
say(`mem says     ${tuesday.briefing}`);
// Like a model, the script knows only what it was told in this conversation.
const firstStep = /`(cd \S+)` first/.exec(tuesday.briefing)?.[1];
say(`agent runs   ${tuesday.run(firstStep ? `${firstStep} && npm run seed` : "npm run seed")}`);

heading("3. A rule blocks once you say so.");
const { slug } = rules.find(({ title }) => title.includes("git push"));
say(`$ mem update ${slug} --block`);
mem("update", slug, "--block");
for (const command of ["git push -f origin main", "git push origin main"]) {
  const { isBlocked, lesson } = tuesday.beforeCommand(command);
  say(`agent tries  ${command}  → ${isBlocked ? `blocked: ${lesson}` : "allowed"}`);
}

heading("4. A finished spec gives its lessons, each with its source.");
const spec = "specs/20260312-discount-codes";
say(`$ mem extract ${spec} --limit 2 --yolo`);
for (const { title, evidence } of mem("extract", spec, "--limit", "2", "--yolo").candidates) {
  say(`  ${title}\n       from ${basename(evidence[0].file)}:${evidence[0].from}`);
}
say("agent tries  npx prisma migrate reset");
say(`mem says     ${tuesday.beforeCommand("npx prisma migrate reset").lesson}\n`);
