packages:
  - packages/*

linkWorkspacePackages: true

# Packages name each other by plain ranges so that npm can install them from git or tarballs.
overrides:
  "@mem/core": workspace:*
  "@mem/fs-store": workspace:*
  "@mem/learn": workspace:*
  "@mem/pg-store": workspace:*
  "@mem/extract": workspace:*
  "@mem/triggers": workspace:*
  "@mem/refs": workspace:*
  "@mem/router": workspace:*
  "@mem/skill-lifecycle": workspace:*
  "@mem/global": workspace:*
  "@mem/hooks": workspace:*
  "@mem/sdk": workspace:*
  # pnpm would install this optional peer, and its 300 MB binary. `npm run test:agent-sdk` brings its own copy.
  "@mem/sdk>@anthropic-ai/claude-agent-sdk": "-"

onlyBuiltDependencies:
  - esbuild

# Its binaries come prebuilt, so no compiler is needed.
ignoredBuiltDependencies:
  - node-pty
