import { createMatcher, type HookPayload, parseTriggerMemory, type TriggerMemory } from "@mem/triggers";
import { splitSpec } from "@mem/triggers/internal";
import { type Figure, formatMs, timeInTurns } from "../measure.js";
import { bash, edit, type GeneratedTrigger, generateTriggers } from "../trigger-store.js";

const EVENTS = 1000;
const COMPONENT = `export function CartRow({ item, onRemove }: Props) {
  const total = formatPrice(item.price * item.quantity, "EUR");
  return <li className="row" onClick={() => onRemove(item.id)}>{item.name}: {total}</li>;
}
`;
const PROMPTS = [
  "run the tests again",
  "Why is the cart total wrong when a coupon is applied twice?",
  "Add pagination to the orders endpoint. Keep the response shape as it is, and cover the empty page with a test.",
];
const CALLS = [
  bash("git status --short"),
  bash("cd packages/api && pnpm vitest run src/orders 2>&1 | tail -20"),
  bash('git commit -am "Round the total once, after the discount"'),
  bash(String.raw`grep -rn "formatPrice\|toFixed" src | head`),
  { tool_name: "Read", tool_input: { file_path: "/home/dev/shop/src/orders/list-orders.ts" } },
  { tool_name: "Grep", tool_input: { pattern: "applyCoupon", path: "/home/dev/shop/src" } },
  edit("src/orders/total.ts", "const total = round(subtotal - discount);"),
  edit("src/ui/CartRow.tsx", COMPONENT),
];

const onPrompt = (prompt: string): HookPayload => ({
  hook_event_name: "UserPromptSubmit",
  cwd: "/home/dev/shop",
  prompt,
});
const onCall = (call: object): HookPayload => ({ hook_event_name: "PreToolUse", cwd: "/home/dev/shop", ...call });

/** Ordinary events, with one in ten made to fire a memory. */
function eventsFor(store: GeneratedTrigger[]): HookPayload[] {
  const quiet = [...PROMPTS.map(onPrompt), ...CALLS.map(onCall)];
  const events = Array.from({ length: EVENTS }, (_, i) => {
    const fired = i % 10 === 0 && store[(i / 10) * 7];
    return !fired ? quiet[i % quiet.length] : i % 30 === 0 ? onPrompt(fired.prompt) : onCall(fired.call);
  });
  return JSON.parse(JSON.stringify(events));
}

/** The baseline: every regex is built beforehand, and those of the event and tool are tested in turn. */
function regexesInTurn(memories: TriggerMemory[]): (payload: HookPayload) => string[] {
  const rules = memories.map((memory) => ({
    name: memory.name,
    prompt: new RegExp(memory.triggerPrompt ?? "", "i"),
    specs: memory.triggerPretool.map(splitSpec).map(({ tool, pattern }) => ({ tool, regex: new RegExp(pattern, "i") })),
    content: memory.triggerPretoolContent.map((pattern) => new RegExp(pattern, "im")),
    vetoes: memory.triggerPretoolContentNot.map((pattern) => new RegExp(pattern, "im")),
  }));
  return ({ prompt, tool_name, tool_input }) => {
    const { command, file_path, pattern, new_string: written = "" } = (tool_input ?? {}) as Record<string, string>;
    const subject = command ?? file_path ?? pattern ?? "";
    const fires = ({ specs, content, vetoes }: (typeof rules)[number]): boolean =>
      specs.some(({ tool, regex }) => tool === tool_name && regex.test(subject)) &&
      (content.length === 0 || content.some((regex) => regex.test(written))) &&
      !vetoes.some((regex) => regex.test(written));
    return rules
      .filter((rule) => (prompt === undefined ? fires(rule) : rule.prompt.test(prompt)))
      .map(({ name }) => name);
  };
}

function prepare(count: number): { memories: TriggerMemory[]; events: HookPayload[] } {
  const store = generateTriggers(count);
  const memories = store.flatMap(({ path, text }) => parseTriggerMemory(text, { path }).memory ?? []);
  return { memories, events: eventsFor(store) };
}

export async function measure(): Promise<Figure[]> {
  const [small, large] = [prepare(1000), prepare(10_000)];
  const [matcher, largeMatcher] = [createMatcher(small.memories), createMatcher(large.memories)];
  const inTurn = regexesInTurn(small.memories);
  const answers = small.events.map((event) => matcher.match(event).map(({ name }) => name));
  if (JSON.stringify(answers) !== JSON.stringify(small.events.map(inTurn)))
    throw new Error("The two matchers disagree.");
  if (answers.filter((names) => names.length > 0).length !== EVENTS / 10)
    throw new Error("One event in ten must fire.");

  const warm = await timeInTurns(
    {
      inTurn: () => small.events.map(inTurn),
      small: () => small.events.map((event) => matcher.match(event)),
      large: () => large.events.map((event) => largeMatcher.match(event)),
    },
    31,
  );

  // The only hit is at the very end, so both the filter and the regexes read all of it.
  const lastLine = generateTriggers(4)[3]?.call.tool_input.new_string;
  const content = COMPONENT.repeat(Math.ceil(5e6 / COMPONENT.length)) + lastLine;
  const json = JSON.stringify(
    onCall({ tool_name: "Write", tool_input: { file_path: "/home/dev/shop/All.tsx", content } }),
  );
  const write = JSON.parse(json);
  if (matcher.match(write).length === 0) throw new Error("The large write must fire.");
  const big = await timeInTurns({ parse: () => JSON.parse(json), match: () => matcher.match(write) }, 11);

  const each = (ms: number): string => `${formatMs(ms / EVENTS)} an event`;
  return [
    {
      name: "warm match at 1,000 memories, speed-up",
      ratio: warm.inTurn / warm.small,
      baseline: `each precompiled regex in turn (${each(warm.inTurn)})`,
      atLeast: 10,
    },
    {
      name: "warm match at 10,000 memories",
      ratio: warm.large / warm.small,
      baseline: `1,000 memories (${each(warm.small)})`,
      atMost: 3,
    },
    {
      name: "5 MB Write at 1,000 memories",
      ratio: big.match / big.parse,
      baseline: `JSON.parse of its payload (${formatMs(big.parse)})`,
      atMost: 10,
    },
  ];
}
