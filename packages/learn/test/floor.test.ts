import { expect, test } from "vitest";
import { edits, fails, lessonsFrom, runs, says } from "./support.js";

// A floor against regressions, on conversations written for this test. It is no measure of quality.
// Mistakes stand among ordinary work here, as they do in a real conversation.
const CONVERSATIONS = [
  [
    says("Add a retry to the mailer"),
    runs("git status"),
    fails("grep -rn retry lib/mailer", ""),
    fails("rspec spec/mailer_spec.rb", "bash: rspec: command not found"),
    runs("cat Gemfile"),
    runs("bundle exec rspec spec/mailer_spec.rb", "4 examples, 0 failures"),
    edits(),
    fails("bundle exec rspec spec/mailer_spec.rb", "Failure/Error: expected 3, got 2\n5 examples, 1 failure"),
    edits(),
    runs("bundle exec rspec spec/mailer_spec.rb", "5 examples, 0 failures"),
    says("Thanks. Skip the changelog for now."),
  ],
  [
    says("Why does the dashboard not build?"),
    fails("npm run compile", 'npm error Missing script: "compile"'),
    runs("cat package.json"),
    runs("npm run build"),
    says("Never commit the lockfile of the dashboard by itself."),
    fails("git merge main", "CONFLICT (content): Merge conflict in app.js"),
    edits(),
    runs("git commit --no-edit"),
  ],
  [
    says("Speed up the indexer"),
    fails("cargo bench", "error: could not find `Cargo.toml` in `/repo` or any parent directory"),
    runs("ls"),
    runs("cd indexer && cargo bench"),
    fails("sed -i s/64/128/ config.toml", 'sed: 1: "config.toml": command c expects \\ followed by text'),
    runs("sed -i '' s/64/128/ config.toml"),
    says("That looks good. What does the second number mean?"),
  ],
];
const WANTED = [/bundle exec/, /npm run build/, /cd indexer/, /sed -i/, /Never commit the lockfile/];

test("at least four of five lessons are found, and ordinary work gives none", async () => {
  const titles = (await lessonsFrom(...CONVERSATIONS)).map(({ title }) => title);
  expect(WANTED.filter((wanted) => titles.some((title) => wanted.test(title))).length).toBeGreaterThanOrEqual(4);
  expect(titles.filter((title) => !WANTED.some((wanted) => wanted.test(title)))).toEqual([]);
});
