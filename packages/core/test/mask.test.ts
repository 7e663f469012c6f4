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

const COMMAND_LINES = [
  "DB_PASSWORD_PROD=§ ./deploy.sh",
  "DB_PASSWORD_ADMIN=§ make seed",
  "DB_PASSWORD_STAGE=§ make seed",
  "env PGPASSWORD=§ psql -h db",
  "export SMTP_PASS_2='§'",
  "API_KEY_STAGING=§ npm start",
  "SECRET_KEY_BASE=§ rails s",
  "docker run -e MYSQL_ROOT_PASSWORD=§ -p 3306:3306 mysql",
  '$env:DB_PASSWORD = "§"',
  "redis-cli -h cache -a § ping",
  "redis-cli -h cache \\\n  -a '§' ping",
  "kubectl exec cache -- /usr/bin/redis-cli AUTH §",
  "redis-server --requirepass §",
  `psql -c "ALTER USER app WITH PASSWORD '§'"`,
  "create role app login password '§';",
  "CREATE USER 'app'@'%' IDENTIFIED WITH caching_sha2_password BY '§';",
  "CREATE LOGIN app WITH PASSWORD = '§';",
  "mysqldump -u root -p§ shop",
  "mongosh -u app -p § shop",
  'sqlcmd -S db -U sa -P "§"',
  "az login --service-principal -u app -p § --tenant t",
  "helm registry login r.example -u ann -p §",
  "helm install db --set auth.password=§",
  "kubectl create secret generic db --from-literal=password=§",
  "wget --user ann --password § https://files.example",
  "gpg --batch --passphrase § -d a.gpg",
  "sshpass -p § ssh -p 2222 ann@host",
  "ldapsearch -D cn=admin -w § -b dc=shop",
  "curl -su 'ann:§' https://api.example",
  "http -a ann:§ api.example",
  "smbclient //files/share -U ann%§",
  "unzip -P § a.zip",
  "openssl pkcs12 -export -passout pass:§",
  "keytool -list -storepass §",
  "htpasswd -bc .htpasswd ann §",
  "echo § | docker login -u ann --password-stdin",
  "echo '§' | sudo -S apt update",
  "aws configure set aws_secret_access_key §",
  "gh secret set DEPLOY --body §",
  "ConvertTo-SecureString '§' -AsPlainText",
  "mvn -Ddb.password=§ verify",
  "Server=db;User Id=sa;Password=§;Encrypt=true",
];

test.each(COMMAND_LINES)("any password in %j is masked, and the rest stays", (template) => {
  for (const password of ["swordfish", "Tr0ub4dor!3", "84629173055", "blue-horse-staple", filler(24)]) {
    const masked = template.replace("§", "[REDACTED]");
    expect(maskSecrets(template.replace("§", password))).toBe(masked);
    expect(maskSecrets(masked)).toBe(masked);
  }
});

test.each(COMMAND_LINES)("a variable in %j is left alone", (template) => {
  const text = template.replace("§", () => "$VALUE");
  expect(maskSecrets(text)).toBe(text);
});

test.each([
  ["deploy it, the password is §", "hunter22"],
  ["no, use password § instead", "hunter22"],
  ["the password for the staging db is §.", "p@ssword"],
  ["change the password to '§'", "blue horse"],
  ['PGPASSWORD="§" psql', "my long password"],
  ['dbPasswordProd: "§"', "swordfish"],
  ["curl -H 'Cookie: §' shop.example", "sid=a81bc77d02"],
])("%s is masked", (template, password) => {
  expect(maskSecrets(template.replace("§", password))).toBe(template.replace("§", "[REDACTED]"));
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
  'fetch(url, { credentials: "include" })',
  "credentials: 'same-origin'",
  "pad_token=eos_token",
  "tokenizer.pad_token = tokenizer.eos_token",
  'eos_token="</s>", stop_token="stop"',
  "GOOGLE_APPLICATION_CREDENTIALS=./keys/sa.json",
  'GOOGLE_APPLICATION_CREDENTIALS="/etc/gcp/sa-2024.json"',
  "SSH_PRIVATE_KEY=~/.ssh/id_ed25519",
  "DB_PASSWORD_FILE=/run/secrets/db",
  "TOKEN_URL=https://login.example/oauth2/token",
  "PASSWORD_MIN_LENGTH=1024 TOKEN_TTL=3600 MAX_TOKENS=4096 TOKENIZERS_PARALLELISM=false",
  "SECRET_NAME=prod-db-2024",
  'secretName: "shop-tls-2024"',
  'tokenizer="gpt2-medium"',
  'token_type: "Bearer"',
  "connect(user=user, password=db_password, api_key=api_key)",
  "Client(credentials=creds, token=accessToken)",
  "const token = authorizationHeaderValue",
  "PASSWORD=settings.DB_PASSWORD",
  'errors = { password: "Password is too short" }',
  "id-token: write",
  "secrets: inherit",
  "git config credential.helper=store",
  "Pass it with the --password flag, or use redis-cli -a with a variable",
  "psql --no-password shop",
  "docker login --password-stdin registry.example",
  "docker run --name mysql -p3306:3306 mysql",
  "redis-cli ping && ls -a build",
  "zip -r site.zip public; grep -P 'a.b' notes",
  "docker run -u 1000:1000 curlimages/curl -s https://shop.example",
  "the password is argon2id hashed; send the password to them",
  "a user is identified by email",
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
  "redis-cli -a ",
  'zip "',
  "echo a",
  "password_",
  "password for a ",
  "user a password '",
  "config set ",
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
