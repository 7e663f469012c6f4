import { wordSet } from "./patterns.js";

/** Programs that an agent runs all day. Naming one says little until a subcommand or a flag narrows it. */
export const EVERYDAY_PROGRAMS = wordSet(`
  git gh npm npx pnpm yarn bun node deno python python3 pip pip3 uv poetry cargo go make docker curl bash sh ls cat cd
  cp mv rm mkdir echo grep rg find sed awk head tail jq tsc pytest jest vitest java ruby php dotnet mvn gradle bundle`);

/** Everyday programs that do one job, so that a note which names one is about its every call. */
export const SINGLE_PURPOSE_PROGRAMS = wordSet("pytest jest vitest tsc mvn gradle dotnet curl sed awk jq");

export const PROGRAMS: ReadonlySet<string> = new Set([
  ...EVERYDAY_PROGRAMS,
  ...wordSet(`
  kubectl helm kustomize terraform tofu terragrunt pulumi ansible ansible-playbook vagrant packer podman docker-compose
  aws gcloud gsutil az flyctl vercel netlify wrangler heroku firebase supabase serverless cdk psql pg_dump pg_restore
  mysql sqlite3 mongosh redis-cli prisma drizzle-kit alembic flyway liquibase dbt rails rake rspec rubocop composer
  phpunit conda pipenv pipx tox ruff mypy pyright black flake8 eslint prettier biome playwright cypress mocha webpack
  vite turbo nx lerna changeset rustup cmake bazel gradlew xcodebuild xcrun swift pod fastlane flutter adb expo eas
  brew apt apt-get dnf nix systemctl journalctl crontab sudo ssh scp rsync wget chmod chown kill pkill killall dd tar
  openssl gpg ffmpeg tmux nvm glab svn buf protoc mix sbt bq`),
]);

/** Program names that are ordinary words too, so prose has to mark them as commands. */
export const AMBIGUOUS_PROGRAMS = wordSet(`
  go make find head tail cat echo node bundle black swift pod mix kill tar python ruby java php bash rails serverless`);

/** Programs that go by more than one name. */
export const PROGRAM_SPELLINGS: ReadonlyMap<string, string> = new Map([
  ["gradle", "gradlew?"],
  ["mvn", "mvnw?"],
  ["pip", "pip3?"],
  ["python", "python3?"],
  ["flyctl", "fly(ctl)?"],
]);

/** Products whose command has another name. */
export const CLIENTS: readonly (readonly [product: RegExp, program: string])[] = [
  [/\b(?:kubernetes|k8s)\b/i, "kubectl"],
  [/\bpostgres(?:ql)?\b/i, "psql"],
  [/\bredis\b/i, "redis-cli"],
  [/\bmongo(?:db)?\b/i, "mongosh"],
  [/\bsqlite\b/i, "sqlite3"],
  [/\bbigquery\b/i, "bq"],
  [/\b(?:gcp|google cloud)\b/i, "gcloud"],
  [/\bazure\b/i, "az"],
  [/\bcloudflare\b/i, "wrangler"],
  [/\bfly\.io\b/i, "flyctl"],
  [/\bhomebrew\b/i, "brew"],
  [/\bmaven\b/i, "mvn"],
  [/\bxcode\b/i, "xcodebuild"],
];

/** Programs that start the real command. */
export const LAUNCHER = /^(?:(?:[A-Z_]+=\S*|npx|bunx|uvx|(?:pnpm|bundle) exec|(?:uv|poetry) run|python3? -m) )+/;

export const SUBCOMMANDS = wordSet(`
  add am amend apply audit bisect branch build check checkout cherry-pick ci clean clippy clone commit compose config
  create db delete deploy describe destroy dev diff down downgrade drop exec fetch fmt format generate get image import
  init install issue lint log login logs merge migrate mod plan pr prune publish pull push rebase release remove reset
  restart restore revert revision rm rollback rollout run scale seed serve start stash state status stop submodule
  switch sync system tag test tidy uninstall up update upgrade volume worktree`);

/** Subcommands that only group others, as in `gh pr merge`. */
export const COMMAND_GROUPS = wordSet("compose db image issue migrate mod pr release rollout run state system volume");

/** Subcommands too routine to be a note's subject unless the note says so. */
export const ROUTINE_SUBCOMMANDS = wordSet(`
  add branch build check checkout commit diff fetch get install lint log logs ps pull push run show status test view`);

export const SHORT_FLAGS: ReadonlyMap<string, string> = new Map([
  ["--force", "-f"],
  ["--recursive", "-r"],
  ["--yes", "-y"],
  ["--global", "-g"],
]);

/** Tools that do one job, so that choosing one rules out the others. */
export const RIVALS: readonly (readonly string[])[] = [
  ["npm", "pnpm", "yarn", "bun"],
  ["pip", "uv", "poetry", "pipenv", "conda"],
  ["docker", "podman"],
  ["terraform", "tofu"],
];
