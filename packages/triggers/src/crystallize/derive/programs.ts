import { wordSet } from "@mem/core/internal";

/** Programs that an agent runs all day. Naming one says little until a subcommand or a flag narrows it. */
export const EVERYDAY_PROGRAMS = wordSet(`
  git gh npm npx pnpm yarn bun node deno python python3 pip pip3 uv poetry cargo go make docker curl bash sh ls cat cd
  cp mv rm mkdir echo grep rg find sed awk head tail java ruby php bundle`);

export const PROGRAMS: ReadonlySet<string> = new Set([
  ...EVERYDAY_PROGRAMS,
  ...wordSet(`
  kubectl helm kustomize terraform tofu terragrunt pulumi ansible ansible-playbook vagrant packer podman docker-compose
  aws gcloud gsutil az flyctl vercel netlify wrangler heroku firebase supabase serverless cdk psql pg_dump pg_restore
  mysql sqlite3 mongosh redis-cli prisma drizzle-kit alembic flyway liquibase dbt rails rake rspec rubocop composer
  phpunit conda pipenv pipx tox ruff mypy pyright black flake8 eslint prettier biome playwright cypress mocha webpack
  vite turbo nx lerna changeset rustup cmake bazel gradlew xcodebuild xcrun swift pod fastlane flutter adb expo eas
  brew apt apt-get dnf nix systemctl journalctl crontab sudo ssh scp rsync wget chmod chown kill pkill killall dd tar
  openssl gpg ffmpeg tmux nvm glab svn buf protoc mix sbt bq jq tsc pytest jest vitest dotnet mvn mvnw gradle ty
  isort pylint gem`),
]);

/** Program names that are ordinary words too, so prose has to mark them as commands. */
export const AMBIGUOUS_PROGRAMS = wordSet(`
  go make find head tail cat echo node bundle black swift pod mix kill tar python ruby java php bash rails serverless
  composer helm gem bun rake flutter expo packer yarn poetry cargo turbo mocha brew`);

/** Programs that start the real command. */
export const LAUNCHER = /^(?:npx|bunx|uvx|(?:pnpm|bundle) exec|(?:uv|poetry|pipenv) run|python3? -m) (?=[a-z])/;

/** The launchers that usually start a tool. */
export const LAUNCHED: readonly (readonly [tools: ReadonlySet<string>, launchers: readonly string[]])[] = [
  [
    wordSet(
      "tsc jest vitest eslint prettier biome playwright cypress mocha prisma drizzle-kit vite wrangler changeset",
    ),
    ["npx", "pnpm exec"],
  ],
  [wordSet("pytest mypy pyright ruff black flake8 isort pylint alembic tox"), ["uv run", "poetry run", "python -m"]],
  [wordSet("rspec rubocop rake rails"), ["bundle exec"]],
];

/** Ways to write one command. Each holds for any command that has its program and its words. */
export const SPELLINGS: readonly (readonly string[])[] = `npm install, npm i, npm add | pnpm install, pnpm i
  | pip, pip3, python -m pip | python, python3 | npm test, npm t | gradle, ./gradlew | mvn, ./mvnw
  | docker compose, docker-compose | git add -A, git add --all | git commit -a, git commit --all
  | git commit --no-verify, git commit -n | rm -rf, rm --recursive --force | * --force, * -f | * --global, * -g`
  .split("|")
  .map((group) => group.split(",").map((spelling) => spelling.trim()));

export const SUBCOMMANDS = wordSet(`
  add am amend apply audit bisect branch build check checkout cherry-pick ci clean clippy clone commit compose config
  create db delete deploy describe destroy dev diff down downgrade drop exec fetch fmt format generate get image import
  init install issue lint log login logs merge migrate mod plan pr prune publish pull push rebase release remove reset
  restart restore revert revision rm rollback rollout run scale seed serve start stash state status stop submodule
  switch sync system tag test tidy uninstall up update upgrade volume worktree`);

/** Tools that do one job, so that choosing one rules out the others. */
const RIVALS: readonly (readonly string[])[] = [
  ["npm", "pnpm", "yarn", "bun"],
  ["pip", "uv", "poetry", "pipenv", "conda"],
  ["docker", "podman"],
  ["terraform", "tofu"],
];

/** Tools that a project takes in place of better-known ones. */
export const REPLACED: ReadonlyMap<string, readonly string[]> = new Map([
  ["ruff", ["black", "flake8", "isort", "pylint"]],
  ["ty", ["mypy", "pyright"]],
  ["pyright", ["mypy"]],
  ["biome", ["eslint", "prettier"]],
  ["vitest", ["jest"]],
  ["rg", ["grep -r"]],
]);

/** The tools that a task of that name usually runs. */
export const TASKS: ReadonlyMap<string, readonly string[]> = new Map([
  ["test", ["go test", "cargo test", "pytest"]],
  ["lint", ["golangci-lint run", "cargo clippy", "ruff check", "npx eslint"]],
  ["format", ["gofmt", "go fmt", "cargo fmt", "ruff format", "npx prettier"]],
]);

export function rivalsOf(tool: string): string[] {
  return RIVALS.find((group) => group.includes(tool))?.filter((rival) => rival !== tool) ?? [];
}
