import type { Mem } from "./mem.js";
import type { MemOptions } from "./options.js";
import { openSession } from "./session/session.js";
import { openTenants } from "./tenants/tenants.js";
import { briefly, openWorkspace, type Workspace } from "./workspace.js";
import { withWorkspace } from "./workspace-of.js";

/**
 * Opens a project's memory. Nothing is read or written until a method is called.
 *
 * @example
 * ```ts
 * import { createMem } from "@mem/sdk";
 *
 * const mem = createMem({ dir: "." });
 * await mem.remember("Never run `git push --force`", { block: true });
 * const { block } = await mem.session().beforeTool({ name: "bash", input: { command: "git push --force" } });
 * console.log(block); // why the call is refused, as text for the model
 * ```
 */
export function createMem(options: MemOptions): Mem {
  return memOn(openWorkspace(options));
}

export function memOn(workspace: Workspace): Mem {
  // Each workflow is loaded on first use, so that an agent which only runs sessions starts quickly.
  const reading = () => import("./memories/read.js");
  const saving = () => import("./memories/remember.js");
  const retiring = () => import("./memories/retire.js");
  const personal = () => import("./learn/personal.js");
  const holderOf = async (name: string) => (await personal()).workspaceHolding(briefly(workspace), name);
  const skills = () => import("./skills.js");
  const references = async () => (await import("./memories/references.js")).openReferences(workspace);
  const triggers = async () => (await import("./triggers.js")).openTriggers(workspace);

  // A session lasts long, and each of its steps must see the files as they are then.
  const stepwise: Workspace = {
    ...workspace,
    get deps() {
      return workspace.nextStep();
    },
  };

  return withWorkspace(workspace, {
    session: (...args) => openSession(stepwise, ...args),
    tenant: openTenants(workspace, memOn),
    remember: async (...args) => (await saving()).remember(briefly(workspace), ...args),
    update: async (name, ...args) => (await saving()).update(await holderOf(name), name, ...args),
    list: async (...args) => (await reading()).list(briefly(workspace), ...args),
    show: async (...args) => (await reading()).show(workspace, ...args),
    recall: async (...args) => (await reading()).recall(workspace, ...args),
    explain: async (...args) => (await import("./memories/explain.js")).explain(workspace, ...args),
    forget: async (name, ...args) => (await retiring()).forget(await holderOf(name), name, ...args),
    sleep: async (...args) => (await retiring()).sleep(workspace, ...args),
    restore: async (...args) => (await retiring()).restore(workspace, ...args),
    learn: async (...args) => (await import("./learn/learn.js")).learn(workspace, ...args),
    inbox: async () => (await personal()).inbox(workspace),
    keep: async (...args) => (await personal()).keep(workspace, ...args),
    share: async (...args) => (await personal()).share(workspace, ...args),
    refs: {
      record: async (...args) => (await references()).record(...args),
      list: async () => (await references()).list(),
      writeRule: async (...args) => (await references()).writeRule(...args),
    },
    triggers: {
      load: async (...args) => (await triggers()).load(...args),
      createStore: async (...args) => (await triggers()).createStore(...args),
    },
    import: async (...args) => (await import("./import/import-rules.js")).importRules(workspace, ...args),
    extract: async (...args) => (await import("./extract/extract.js")).extract(workspace, ...args),
    review: async (...args) => (await import("./extract/review.js")).review(workspace, ...args),
    crystallize: async (...args) => (await import("./crystallize/crystallize.js")).crystallize(workspace, ...args),
    crystallizer: async () => (await import("./crystallize/open.js")).openCrystallizer(workspace),
    route: async (...args) => (await skills()).route(workspace, ...args),
    router: async (...args) => (await skills()).openRouter(workspace, ...args),
    guards: async () => (await skills()).guards(workspace),
    skills: async () => (await skills()).openSkills(workspace),
    init: async (...args) => (await import("./init/init.js")).init(workspace, ...args),
    doctor: async (...args) => (await import("./doctor/doctor.js")).doctor(workspace, ...args),
    report: async () => (await import("./report/gather.js")).gatherReport(workspace),
  });
}
