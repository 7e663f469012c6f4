import assert from "node:assert/strict";
import { createHookHandler } from "../hook-handler.js";
import type { HostDefinition } from "../hosts/contract.js";
import { toHookEvents, toHostReply } from "../hosts/host.js";
import type { Json } from "../json-values.js";
import { readTranscript } from "../transcripts/read-transcript.js";
import { type Checks, type HostFixture, storageOf } from "./fixture.js";

const BODY = "The sample memory fired.";
const ON_PUSH = "events: PreToolUse\ntrigger_pretool: Bash:^git push";
const JUNK: readonly unknown[] = [null, 7, "text", [null], {}];

/** Sends payloads to a project with one memory, and gathers what the host makes of the replies. */
async function converse(
  host: HostDefinition,
  { read }: HostFixture,
  fields: string,
  payloads: readonly Json[],
): Promise<{ told: number; refused: number }> {
  const storage = await storageOf({
    ".workflow/synapsys/.synapsys.json": "{}",
    ".workflow/synapsys/sample.md": `---\ninject: full\n${fields}\n---\n${BODY}\n`,
  });
  const handler = createHookHandler({ storage, host });
  const counts = { told: 0, refused: 0 };
  for (const payload of payloads) {
    const { reply, faults } = await handler.handle(payload);
    assert.deepEqual(faults, []);
    assert.doesNotMatch(JSON.stringify(reply ?? {}), /"(?:allow|approve)"/, "a reply must never allow a call");
    const { context, refusal } = reply ? read(reply, payload) : {};
    if (String(context).includes(BODY)) counts.told++;
    if (refusal) assert.ok(String(refusal).includes(BODY), "a refusal must give the memory as its reason");
    if (refusal) counts.refused++;
  }
  return counts;
}

export const eventChecks: Checks = {
  async "a prompt's memory reaches the model in full once"(host, fixture) {
    const prompts = ["hello", "deploy it", "deploy again"].map(fixture.prompt);
    const fields = "events: UserPromptSubmit\ntrigger_prompt: ^deploy";
    assert.deepEqual(await converse(host, fixture, fields, prompts), { told: 1, refused: 0 });
  },

  async "advice on a command reaches the model, and refuses nothing"(host, fixture) {
    const { before, after } = fixture.shell("git push", "Done");
    assert.deepEqual(await converse(host, fixture, ON_PUSH, [before, after]), { told: 1, refused: 0 });
  },

  async "a block refuses its command each time, and no other"(host, fixture) {
    const [blocked, other] = [fixture.shell("git push", "").before, fixture.shell("git status", "").before];
    const payloads = [blocked, other, blocked, host.shellCall("git push", "/shop")];
    assert.deepEqual(await converse(host, fixture, `${ON_PUSH}\nenforce: block`, payloads), { told: 0, refused: 3 });
  },

  async "a block sees a written file's path and content"(host, fixture) {
    const fields = "events: PreToolUse\ntrigger_pretool: Write:\\.env$\ntrigger_pretool_content: ^LIVE\nenforce: block";
    const writes = [
      fixture.write("/shop/.env", "LIVE=1"),
      fixture.write("/shop/.env", "A=1"),
      fixture.write("/shop/a", "LIVE=1"),
    ];
    assert.deepEqual(await converse(host, fixture, fields, writes), { told: 0, refused: 1 });
  },

  async "a command's output reaches a trigger"(host, fixture) {
    const results = ["fine", "ECONNREFUSED"].map((output) => fixture.shell("make", output).after);
    const fields = "events: PostToolUse\ntrigger_posttool_content: ^ECONNREFUSED";
    assert.deepEqual(await converse(host, fixture, fields, results), { told: 1, refused: 0 });
  },

  async "the end of a turn is answered once, so that it cannot loop"(host, fixture) {
    const twice = [...fixture.endTurn(), ...fixture.endTurn()];
    assert.deepEqual(await converse(host, fixture, "events: Stop", twice), { told: 1, refused: 0 });
  },

  async "a question is asked, or else the call is refused"(host, fixture) {
    const payload = fixture.shell("git push", "").before;
    const reply = toHostReply({ host, payload, ask: BODY }) ?? {};
    assert.ok(JSON.stringify(reply).includes(BODY), "the reply must hold the reason");
    assert.equal(Boolean(fixture.read(reply, payload).refusal), !host.asks);
  },

  async "the events of a conversation share its id"(host, fixture) {
    const payloads = [fixture.prompt("hello"), ...Object.values(fixture.shell("ls", "")), ...fixture.endTurn()];
    const ids = new Set(
      payloads.flatMap((payload) => toHookEvents({ host, payload })).map(({ session_id }) => session_id),
    );
    assert.ok(ids.size === 1 && !ids.has(undefined), `expected one session_id, found ${JSON.stringify([...ids])}`);
  },

  async "an unknown event is reported, and refuses nothing"(host, fixture) {
    assert.equal(host.toEvents("NoSuchEvent", fixture.prompt("hello")), undefined);
    assert.ok(!fixture.read(host.toReply("NoSuchEvent", {}) ?? {}, fixture.shell("ls", "").before).refusal);
  },

  async "a field of the wrong type throws nothing"(host, fixture) {
    const payloads = [
      fixture.prompt("a"),
      ...Object.values(fixture.shell("ls", "")),
      fixture.write("/a", ""),
      ...fixture.endTurn(),
    ];
    for (const payload of payloads) {
      const name = host.eventName?.(payload) ?? String(payload.hook_event_name);
      for (const key of Object.keys(payload)) for (const junk of JUNK) host.toEvents(name, { ...payload, [key]: junk });
    }
  },

  async "rows that are not the host's give no events"(host) {
    const rows = [...JUNK, { type: "unheard-of" }].map((row) => JSON.stringify(row)).join("\n");
    for await (const event of readTranscript(`${rows}\n{"cut`, { host })) assert.fail(`got ${event.hook_event_name}`);
  },
};
