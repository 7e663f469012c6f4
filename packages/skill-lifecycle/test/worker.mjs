// node worker.mjs ROOT KILL_AT JOB…: a JOB is `invoke:NAME` or a summary. The process dies before write number KILL_AT.
import { createFsStorage } from "@mem/fs-store";
import { createSkillLifecycle } from "@mem/skill-lifecycle";

const [root, killAt, ...jobs] = process.argv.slice(2);
const files = createFsStorage({ root, durable: false });
let writes = 0;
const fatal =
  (write) =>
  (...args) => {
    if (++writes === Number(killAt)) process.kill(process.pid, "SIGKILL");
    return write(...args);
  };
const skills = createSkillLifecycle({ storage: { ...files, update: fatal(files.update), move: fatal(files.move) } });
for (const job of jobs) {
  if (job.startsWith("invoke:")) await skills.invoke(job.slice("invoke:".length));
  else await skills.report({ status: "success", toolCalls: 7, summary: job, procedure: { steps: ["Do it."] } });
}
