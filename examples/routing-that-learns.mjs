// The descriptions point at the wrong skill. A few logged outcomes put that right.
import { createInMemoryStorage } from "@mem/core";
import { createRouter } from "@mem/router";

const router = await createRouter({
  storage: createInMemoryStorage(),
  skills: [
    { name: "quick-fix", description: "Fix a bug or a failing test." },
    { name: "bisect", description: "Find the commit at which a test began to misbehave." },
    { name: "release-notes", description: "Draft release notes from merged pull requests." },
  ],
});

async function show(task) {
  const { skill = "no good match", confidence, band, similar } = await router.route(task);
  console.log(`${task}\n  -> ${skill} (${confidence.toFixed(2)}, ${band})`);
  for (const run of similar) console.log(`     ${run.skill}: ${run.status} on "${run.keywords.join(" ")}"`);
}

await show("fix the flaky checkout test");

for (const task of ["fix the flaky login test", "fix a flaky upload test"]) {
  await router.log({ skill: "quick-fix", task, signals: { userCorrected: true } });
  await router.log({ skill: "bisect", task, signals: { qualityGatePassed: true } });
}

await show("fix the flaky checkout test");
await show("fix the rounding bug");
await show("order lunch");
