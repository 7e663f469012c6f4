import { maskSecrets } from "@mem/core";
import { lintSource } from "@secretlint/core";
import { creator, rules } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";

// Made-up values, joined at run time so that no scanner takes this file for a leak.
const from = (alphabet) => (length) => alphabet.repeat(60).slice(0, length);
const mixed = from("Zq7Lm2Xv9Kp4Rt8Wn3Bc6Hd5");
const letters = from("ZqLmXvKpRtWnBcHd");
const upper = from("Z7L2X9K4R8W3");
const hex = from("9f3c71ab5e08");
const pem = (kind, lineEnd = "\n") =>
  [
    `-----BEGIN ${kind}PRIVATE`,
    " KEY-----",
    lineEnd,
    `MI${mixed(62)}${lineEnd}`.repeat(3),
    `-----END ${kind}PRIVATE KEY-----`,
  ].join("");
const PIECES = [mixed(10), letters(10), upper(10), hex(10)];

const SAMPLES = {
  aws: [
    `AKIA${upper(16)}`,
    `ASIA${upper(16)}`,
    `AWS_SECRET_ACCESS_KEY=${mixed(40)}`,
    `awsSecretAccessKey: "${mixed(40)}"`,
  ],
  npm: [`npm_${mixed(36)}`],
  slack: [
    ...["xoxb", "xoxp", "xoxa", "xoxo", "xoxr", "xapp-1"].map((prefix) => `${prefix}-${upper(12)}-${mixed(24)}`),
    `https://hooks.slack.com/${"services"}/T${upper(10)}/B${upper(10)}/${mixed(24)}`,
  ],
  basicauth: [`https://ann:${mixed(14)}@shop.example.org`, `ftp://ann:${mixed(250)}@shop.example.org`],
  openai: [
    `sk-${mixed(20)}T3Blbk${"FJ"}${mixed(20)}`,
    ...["proj", "svcacct", "admin"].map((kind) => `sk-${kind}-${mixed(58)}T3Blbk${"FJ"}${mixed(58)}`),
  ],
  anthropic: [`sk-ant-api03-${mixed(93)}AA`],
  groq: [`gsk_${mixed(52)}`],
  huggingface: [`hf_${letters(34)}`],
  linear: [`lin_api_${mixed(40)}`],
  notion: [`ntn_${"7".repeat(11)}${mixed(35)}`],
  privatekey: ["", "RSA ", "EC ", "OPENSSH "].map((kind) => pem(kind)),
  sendgrid: [`SG.${mixed(22)}.${mixed(43)}`],
  shopify: ["shppa", "shpca", "shpat", "shpss"].map((prefix) => `${prefix}_${hex(32)}`),
  github: [
    ...["ghp", "gho", "ghu", "ghs", "ghr"].map((prefix) => `${prefix}_${mixed(36)}`),
    `github_pat_${mixed(22)}_${mixed(59)}`,
  ],
  gitlab: [`glpat-${mixed(20)}`],
  grafana: [`glc_${mixed(64)}==`, `glsa_${mixed(32)}_${hex(8)}`],
  "1password": [`ops_${btoa(JSON.stringify({ secretKey: mixed(120) }))}`],
  "database-connection-string": ["postgres", "mysql", "jdbc:mysql", "mongodb+srv"].map(
    (scheme) => `${scheme}://ann:${mixed(14)}@db.shop.example:5432/shop`,
  ),
  "hashicorp-vault": [`hvs.${mixed(95)}`, `hvb.${mixed(150)}`, `hvr.${mixed(95)}`],
  vercel: ["vcp", "vci", "vca", "vcr", "vck"].map((prefix) => `${prefix}_${mixed(24)}`),
  databricks: [`dapi${hex(32)}`, `dapi${hex(32)}-2`],
  docker: [`dckr_pat_${mixed(27)}`],
  figma: [`figd_${mixed(40)}`],
};

/** These rules look only into files of certain names. */
const FILES = [
  ["gcp", "key.json", JSON.stringify({ private_key_id: hex(8), private_key: pem("") })],
  ["npm", ".npmrc", `//registry.example/:_authToken=${hex(32)}`],
  ["npm", "package.json", `{"dependencies": {"x": "git+https://${hex(40)}:x-oauth-basic@github.com/a/b.git"}}`],
];

const SURROUNDINGS = [
  "§",
  "We used § once.",
  "`§`",
  '{"log": "one\\n§\\ntwo"}',
  "-§",
  `X=\${X:-§}`,
  "\u001b[32m§\u001b[0m",
  "密钥§です",
];

async function rulesThatObject(content, filePath = "note.md") {
  const options = { enableIDScanRule: true };
  const config = {
    rules: [{ id: creator.meta.id, rule: creator, rules: [{ id: "@secretlint/secretlint-rule-aws", options }] }],
  };
  const source = { content, filePath, ext: filePath.slice(filePath.lastIndexOf(".")), contentType: "text" };
  const { messages } = await lintSource({ source, options: { config } });
  return messages.map(({ ruleId }) => shortName(ruleId));
}

const shortName = (id) => id.replace("@secretlint/secretlint-rule-", "");

test("every rule of the recommended preset has a sample", () => {
  const scanners = rules.map(({ meta }) => shortName(meta.id)).filter((rule) => rule !== "filter-comments");
  expect(new Set([...Object.keys(SAMPLES), ...FILES.map(([rule]) => rule)])).toEqual(new Set(scanners));
});

test.each(Object.entries(SAMPLES))("what the %s rule finds is masked, wherever it stands", async (rule, samples) => {
  for (const sample of samples) {
    expect(await rulesThatObject(sample), sample).toContain(rule);
    for (const surrounding of SURROUNDINGS) {
      const masked = maskSecrets(surrounding.replace("§", sample));
      // In a connection string, secretlint takes the mask itself for a password.
      expect(await rulesThatObject(masked.replace(":[REDACTED]@", "@")), masked).toEqual([]);
      for (const piece of [...PIECES, sample]) expect(masked).not.toContain(piece);
    }
  }
});

test.each(FILES)("what the %s rule finds in %s is masked", async (rule, file, content) => {
  expect(await rulesThatObject(content, file)).toContain(rule);
  for (const piece of PIECES) expect(maskSecrets(content)).not.toContain(piece);
});
