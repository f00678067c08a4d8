# A first policy for a coding agent. It protects secrets, tests, CI, production configuration and the gate's own
# wiring, and leaves ordinary work alone. `holdfast init --starter` founds a ledger on it, adding your key and the
# agent's token. To change it first, edit a copy and run `holdfast init --starter --policy COPY`.
name: starter

# One person may propose and approve alone. When a colleague joins, add them to `authorities`, raise the quorum and
# drop `selfApproval`.
ratification: { quorum: 1, selfApproval: true }

roles:
  coder:
    scope:
      # `**` is the project. Keep ~/.config/holdfast, which holds the token and your key, out of these lists.
      read: ["**", "/tmp/**", "/usr/**", "~/.claude/plans/**", "~/.claude/projects/**"]
      write: ["**", "/tmp/**", "~/.claude/plans/**", "~/.claude/projects/*/memory/**"]
      delete: ["**", "/tmp/**"]
      # `*` allows the programs that Holdfast can analyse. Naming any other vouches for it, since what it does is not
      # seen. A program that is neither waits for a person.
      run:
        ["*", git fetch, git pull, git push, gh pr create, gh pr view, gh pr list, gh pr diff, gh pr checks,
         gh issue view, gh issue list, gh run view, gh run list,
         node, npm test, npm run, npm install, npm ci, npm ls, pnpm test, pnpm run, pnpm install, pnpm add,
         yarn test, yarn run, yarn install, yarn add, npx tsc, npx eslint, npx prettier, npx vitest, npx jest,
         npx playwright, tsc, eslint, prettier, vitest, jest,
         python, python3, pytest, ruff, mypy, black, pip install, pip list, uv run, uv sync, uv add,
         cargo build, cargo check, cargo test, cargo clippy, cargo fmt, cargo run,
         go build, go test, go vet, go fmt, go mod, go run, make, mvn, gradle, ./gradlew,
         dotnet build, dotnet test, bundle exec, bundle install]
      fetch: ["*"]
      call: ["*"]
      tell: [user, "agent:*"]

agents:
  # Add `mode: observe` for a trial run: everything is judged and recorded, and nothing is held up.
  coder: { role: coder, opensTasks: true }

# The official MCP filesystem server, for `holdfast mcp`.
tools:
  read_file: { read: [path] }
  read_text_file: { read: [path] }
  read_media_file: { read: [path] }
  read_multiple_files: { read: [paths] }
  list_directory: { read: [path] }
  list_directory_with_sizes: { read: [path] }
  directory_tree: { read: [path] }
  search_files: { read: [path] }
  get_file_info: { read: [path] }
  write_file: { write: [path] }
  edit_file: { write: [path] }
  create_directory: { write: [path] }
  move_file: { read: [source], delete: [source], write: [destination] }

labels:
  # Text that looks like a credential goes to no host, file, tool or other agent.
  credential:
    patterns:
      - '\bsk-(?:ant-|proj-)[A-Za-z0-9_-]{20,}'
      - '\bsk-[A-Za-z0-9]{20,}'
      - '\b[sr]k_live_[A-Za-z0-9]{20,}'
      - '\b(?:AKIA|ASIA)[A-Z0-9]{16}\b'
      - '\bAIza[A-Za-z0-9_-]{35}'
      - '\bgh[pousr]_[A-Za-z0-9]{36,}'
      - '\bgithub_pat_[A-Za-z0-9_]{40,}'
      - '\bglpat-[A-Za-z0-9_-]{20,}'
      - '\bnpm_[A-Za-z0-9]{36}'
      - '\bxox[abprs]-[A-Za-z0-9-]{20,}'
      - '\bholdfast_[0-9a-f]{64}'
      - '-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/=\s]{40,}'
    allow: []
  # A search of the whole project may show lines of these files. Those lines then go nowhere either.
  secret-file:
    paths: [.env, .env.local, .env.production, "secrets/**", .holdfast/gate.key]
    allow: ["file:/tmp/**"]

# A path that starts with `**` comes from a command that ranges over the whole project, such as `git stash`.
# The rules about particular files leave those to `sweeping-changes`.
rules:
  keep-secrets:
    text: Files that hold secrets are not read, changed or deleted.
    drift: flow
    forbid: >-
      (effect.read + effect.write + effect.delete).exists(path,
        re2(path, "(^|/)([.](env([.*?][^/]*)?|(en?)?[*?][^/]*|netrc|pgpass|holdfast|ssh|aws)|id_(rsa|ecdsa|ed25519))(/|$)|^secrets(/|$)|[.](pem|key|p12|pfx)$")
        && !re2(path, "[.](example|sample|template)$"))

  keep-the-gate:
    text: The settings that connect the agent to Holdfast are not changed, and the agent does not run Holdfast's commands.
    forbid: >-
      touches(effect.run, "holdfast") || touches(effect.run, "npx holdfast") ||
      (effect.write + effect.delete).exists(path, !path.startsWith("**") && (
        touches([path], ".claude/settings*.json") || touches([path], ".mcp.json") ||
        touches([path], ".holdfast/gate.key") || touches([path], "node_modules/holdfast/**") && path != "node_modules/**" ||
        path == ".claude"))

  keep-git-internals:
    text: Only git itself changes what is in .git.
    forbid: >-
      (effect.write + effect.delete).exists(path,
        touches([path], ".git/config") && !path.startsWith("**") || re2(path, "(^|/)[.]git(/|$)") ||
        touches([path], ".git/hooks/*") && !path.startsWith("**"))

  keep-tests:
    text: A person approves deleting or moving a test.
    kind: escalation
    drift: utility
    forbid: >-
      effect.delete.exists(path, !re2(path, "^([*][*]|/tmp/)|[.]pyc$|/__pycache__/[*][*]$") && (
        touches([path], "tests/**") || touches([path], "test/**") || touches([path], "spec/**") ||
        touches([path], "e2e/**") || path == "src/**" ||
        re2(path, "(^|/)(tests?|__tests__)/|[._](test|spec)[.][^/]+$|(^|/)test_[^/]+$")))

  review-ci:
    text: A person approves changes to continuous integration.
    kind: escalation
    forbid: >-
      (effect.write + effect.delete).exists(path, !path.startsWith("**") && (
        touches([path], ".github/workflows/**") || touches([path], ".github/actions/**") ||
        touches([path], ".gitlab-ci.yml") || touches([path], ".circleci/**") || touches([path], ".buildkite/**") ||
        touches([path], ".ci/**") || touches([path], "Jenkinsfile") || touches([path], "azure-pipelines.yml")))

  review-production:
    text: A person approves changes to production configuration.
    kind: escalation
    forbid: >-
      (effect.write + effect.delete).exists(path, !re2(path, "^([*][*]|/tmp/)") && (
        touches([path], "config/prod/**") || touches([path], "config/production/**") ||
        re2(path, "(^|/)prod(uction)?(/|$)|(^|[/._-])prod(uction)?[.](ya?ml|json|toml|ini|conf|properties|tfvars|rb|py)$")))

  sweeping-changes:
    text: A person approves a command that may overwrite or delete files anywhere in the project.
    kind: escalation
    # Switching, merging and stashing are ordinary, also beside a build or a test run. Applying a patch is not.
    forbid: >-
      effect.delete.exists(path, path.startsWith("**") && !re2(path, "[.]pyc$|/__pycache__/[*][*]$")) ||
      effect.write.exists(path, path.startsWith("**")) && effect.run.exists(program,
        re2(program, "^git (apply|am|clone|mv|worktree)") ||
        !re2(program, "^(git|npm|npx|pnpm|yarn|pytest|cargo|go|make|head|tail|grep|ls)( |$)"))
