import { indexForPrompts, type PromptIndex, searchPrompt } from "@mem/triggers/internal/search";
import { describe, expect, test } from "vitest";

const memory = (title: string, details = "", tags: string[] = []) => ({ title, details, tags });
const cached = (memories: ReturnType<typeof memory>[]): PromptIndex =>
  JSON.parse(JSON.stringify(indexForPrompts(memories)));
const places = (index: PromptIndex, prompt: string) => searchPrompt(index, prompt).map(({ place }) => place);

const RELATED: [title: string, prompt: string][] = [
  ["Stripe webhook handlers must be idempotent", "add a handler for the Stripe webhook"],
  ["Invoices are rounded per line, not on the total", "why is the invoice total off by a cent? check the rounding"],
  ["The staging database is reset every night", "my test data vanished from the staging database"],
  ["Redis keys expire after one hour", "why did my key expire so early in Redis?"],
  ["Thumbnails are resized by the media worker", "the resized thumbnails look blurry"],
  ["Kafka consumers commit offsets by hand", "write a Kafka consumer for refunds"],
  ["Terraform state lives in the ops bucket", "who locked the terraform state?"],
  ["CSV exports need a byte order mark for Excel", "Excel shows odd letters in the CSV export"],
  ["支付回调必须验证签名", "给支付回调加一个重试"],
  ["請求書の消費税は行ごとに丸める", "請求書の消費税が一円ずれています"],
  ["결제 웹훅은 멱등하게 처리한다", "결제 웹훅을 하나 추가해 주세요"],
];
const EVERYDAY_TITLES = [
  "Add a test for every bug fix",
  "Add a unit test for each exported function",
  "Fix the build before you push",
  "Run the tests before you commit",
  "Error messages start in lower case",
  "数据库迁移需要先备份",
  "コントローラーは薄く保つ",
  "데이터베이스는 매일 백업한다",
];
const UNRELATED = [
  "",
  "add a test",
  "add a unit test",
  "fix the build",
  "run the tests, fix the build and commit",
  "what does this error message mean?",
  "Stripe",
  "put a stripe down the side of the card, a thin stripe",
  "which database do we use?",
  "the total number of lines in this file seems high",
  "see https://example.com/stripe/webhook/handlers",
  "这个数据库有多大",
  "帮我修改这个文件的代码",
  "このコントローラーの名前を変えてください",
  "이 데이터베이스는 얼마나 큰가요",
];
const NOUNS =
  `sidebar avatar locale cron tenant sitemap captcha coupon tooltip carousel favicon inbox roster ledger quota
  badge wizard playlist`.split(/\s+/);
const others = (count: number) =>
  Array.from({ length: count }, (_, n) =>
    memory(`The ${NOUNS[n % 18]} reads its ${NOUNS[Math.floor(n / 18) % 18]} from service${n}`, "Test every change."),
  );
const RAMBLE = `I got back to this after the holidays and I am not sure where we left it. The header looks fine now, and
  the people in support seem happy with the new colours, although one of them asked for a larger font.`;
const pastedLog = (words: string[]) =>
  words.map((word, n) => `12:00:${n} INFO pool-${n} ${word} took ${n}ms ${NOUNS.slice(0, 9).join(`${n} `)}`).join("\n");

describe.each([1, 3, 10, 30, 400])("a store of %i", (size) => {
  test.each(RELATED)("finds %s", (title, prompt) => {
    for (const details of ["", "We learned this during an outage. Ask the platform team before changing it."]) {
      expect(places(cached([...others(size - 1), memory(title, details)]), prompt)).toEqual([size - 1]);
    }
  });

  test.each([...RELATED.map(([title]) => title), ...EVERYDAY_TITLES])("keeps quiet about %s", (title) => {
    const index = cached([...others(size - 1), memory(title)]);
    expect(UNRELATED.filter((prompt) => places(index, prompt).length > 0)).toEqual([]);
  });
});

describe("among related memories", () => {
  const index = cached(RELATED.map(([title]) => memory(title)));

  test.each(RELATED.map(([, prompt], place) => ({ prompt, place })))("one clause is enough: $prompt", (item) => {
    expect(places(index, `${RAMBLE} Anyway, ${item.prompt}. No hurry, tomorrow is fine.`)).toEqual([item.place]);
  });

  test("words scattered through a log do not add up", () => {
    const words = RELATED.slice(0, 8).flatMap(([title]) => title.split(" "));
    expect(places(index, pastedLog(words))).toEqual([]);
  });

  test("a request is found before or after a huge paste", () => {
    const paste = pastedLog(Array.from({ length: 5000 }, () => "request"));
    expect(places(index, `add a handler for the Stripe webhook\n${paste}`)).toEqual([0]);
    expect(places(index, `${paste}\nadd a handler for the Stripe webhook`)).toEqual([0]);
  });
});

test("gives the best first, with the prompt's own words", () => {
  const index = cached([memory("Stripe webhooks are logged"), memory("Stripe webhook handlers must be idempotent")]);
  expect(searchPrompt(index, "make the Stripe webhooks handler idempotent")).toEqual([
    { place: 1, words: ["Stripe", "webhooks", "handler", "idempotent"] },
    { place: 0, words: ["Stripe", "webhooks"] },
  ]);
});

test("details and tags add evidence, but only the start of the details is read", () => {
  const prompt = "the Okta SAML certificate is rejected";
  const title = "Okta quirks";
  const details = "The SAML certificate is rotated each spring.";
  const index = cached([
    memory(title),
    memory(title, details),
    memory(title, "", ["saml", "certificate"]),
    memory(title, `${RAMBLE.repeat(3)} ${details}`),
  ]);
  expect(places(index, prompt)).toEqual([1, 2]);
});

test("an identifier is one word", () => {
  expect(places(cached([memory("Avoid parseLegacyInvoice")]), "where is parseLegacyInvoice?")).toEqual([]);
});

test("names on Object.prototype are words like any other", () => {
  const prompt = "guard the constructor and __proto__ in toString";
  expect(places(cached([]), prompt)).toEqual([]);
  expect(places(cached([memory(""), memory("Never merge constructor or __proto__ keys")]), prompt)).toEqual([1]);
});
