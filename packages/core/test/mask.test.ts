import { maskSecrets } from "@mem/core";
import fc from "fast-check";
import { expect, test } from "vitest";

// Made-up values, joined at run time so that no scanner takes this file for a leak.
const filler = (length) => "Zq7Lm2Xv9Kp4Rt8Wn3Bc6Hd5".repeat(9).slice(0, length);

test.each([
  ["ghp_", 36],
  ["github_pat_", 82],
  ["glpat-", 20],
  ["sk-ant-api03-", 90],
  ["sk-proj-", 60],
  ["sk_live_", 24],
  ["xoxb-", 40],
  ["AIza", 35],
  ["npm_", 36],
  ["hf_", 34],
])("a %s token is masked in prose", (prefix, length) => {
  expect(maskSecrets(`We used ${prefix}${filler(length)}, once.`)).toBe("We used [REDACTED], once.");
});

test.each([
  "export DEPLOY_TOKEN=§",
  'password = "§"',
  '{"apiKey": "§", "user": "ann"}',
  String.raw`{\"client_secret\": \"§\"}`,
  "db_password: §",
  "postgres://ann:§@db.example/shop",
  "redis://:§@cache.example",
  "Authorization: Bearer §",
  "deploy --token § --fast",
  "https://api.example/?access_token=§&page=2",
  "curl -u ann:§ https://api.example",
  "Set `AWS_SECRET_ACCESS_KEY=§`.",
  "**Password**: `§`",
  "STRIPE_KEY=§",
  'os.environ["API_TOKEN"] = "§"',
  'password: "§',
  "<password>§</password>",
  "mysql -u root -p§ shop",
  "docker login -u ann -p § registry.example",
  "smtp://ann@shop.example:§@mail.example",
  "The staging password is §.",
  "Log in with the API key `§` first",
])("the value in %s is masked, and the rest stays", (template) => {
  expect(maskSecrets(template.replace("§", filler(16)))).toBe(template.replace("§", "[REDACTED]"));
});

test("a value is masked whole, past an escaped quote and however long it is", () => {
  expect(maskSecrets(String.raw`{"password": "a\"${filler(16)}"}`)).toBe('{"password": "[REDACTED]"}');
  expect(maskSecrets(`TOKEN=${filler(200).repeat(50)} next`)).toBe("TOKEN=[REDACTED] next");
  expect(maskSecrets(`TOKEN="${filler(200).repeat(50)}" next`)).toBe('TOKEN="[REDACTED]" next');
});

test("a private key is masked, also when it is cut off", () => {
  const start = `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${filler(64)}\n${filler(64)}`;
  expect(maskSecrets(`a\n${start}\n-----END RSA PRIVATE KEY-----\nb`)).toBe("a\n[REDACTED]\nb");
  expect(maskSecrets(`${start}\nand so on`)).toBe("[REDACTED]\nand so on");
});

test.each([
  "rotate the token monthly",
  "Token: rotate it monthly",
  "TOKEN=$DEPLOY_TOKEN",
  "const token = await getToken()",
  "password: string",
  "apiKey: process.env.API_KEY",
  "max_tokens=4000",
  "postgres://ann:$PASSWORD@db",
  "http://localhost:3000/users/@me",
  "use task-management-components-for-everything",
  "PWD=/home/ann",
  "commit 6286bf972ce376cf7b9c30b3cf329d856c08285b",
  "PRIMARY_KEY=user_id",
  "the design token: `color.primary`",
  "the token is base64url, and the password is hashed",
  "the token `oauth2-refresh-v2` expires",
  "mkdir -p build && mysql -p shop",
  "git clone ssh://git@git.example:2222/shop",
  "see the task-admin-dashboard-for-all-the-teams branch",
])("%s is left alone", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("masking twice changes nothing more", () => {
  const pieces = fc.constantFrom(
    "token",
    "PASSWORD",
    "=",
    ": ",
    '"',
    "'",
    " ",
    "\n",
    "://",
    "@",
    "a:",
    "abc123",
    `ghp_${filler(36)}`,
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      const once = maskSecrets(parts.join(""));
      expect(once).not.toMatch(/(?<![\w])ghp_/);
      expect(maskSecrets(once)).toBe(once);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

// A quadratic pattern takes minutes on each of these, far past the time that a test has.
test.each([
  "_eyJ",
  "\\neyJ",
  "token=$",
  'token="',
  "://a:",
  "curl -u ",
  "mysql -p",
  "SG.",
  "-----BEGIN PRIVATE KEY-----",
])("a megabyte of %s is scanned", (unit) => {
  expect(maskSecrets(`${unit.repeat(2 ** 20 / unit.length)}\n\nend ghp_${filler(36)}`).slice(-14)).toBe(
    "end [REDACTED]",
  );
});

test.each(["sk-", "://a:", "Bearer 1", "_eyJaaaaaaaa.eyJ", "token=", "-----BEGIN PRIVATE KEY-----\n"])(
  "%j before a word of 8 MiB overflows no stack",
  (start) => {
    expect(maskSecrets(`${start}${"a".repeat(2 ** 23)} ghp_${filler(36)}`).slice(-11)).toBe(" [REDACTED]");
  },
);
