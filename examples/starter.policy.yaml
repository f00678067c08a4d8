# A first policy for a coding agent. It protects secrets, tests, CI, production configuration and the gate's own
# wiring, and leaves ordinary work alone. `holdfast init --starter` founds a ledger on it, adding your key and the
# agent's token. To change it first, edit a copy and run `holdfast init --starter --policy COPY`.
name: starter

# One person may propose and approve alone. When a colleague joins, add them to `authorities`, raise the quorum and
# drop `selfApproval`.
ratification: { quorum: 1, selfApproval: true }

roles:
  coder:
    # On Linux, a command that runs code which Holdfast cannot read runs confined, and its real changes are judged.
    confine: true
    # Where such a command asks instead, the agent's owner may approve it.
    ownerApproves: true
    scope:
      # `**` is the project, and the other patterns are the rest of the disk. The rules below take away from this.
      read: &anywhere ["**", "/**", "~*/**", "../**", "../../**", "../../../**", "../../../../**"]
      write: *anywhere
      delete: *anywhere
      # `*` allows the programs that Holdfast can analyse. Where commands cannot be confined, naming any other vouches
      # for it, since what it does is not seen, and a program that is neither waits for a person.
      run:
        ["*", git fetch, git pull, git push, git ls-remote, git remote show, git remote update, git remote prune,
         gh api, gh search, gh status, gh auth status, gh repo view, gh repo list, gh repo clone, gh label list,
         gh pr view, gh pr list, gh pr diff, gh pr checks, gh pr status, gh pr create, gh pr edit, gh pr comment,
         gh pr ready, gh pr checkout, gh issue view, gh issue list, gh issue status, gh issue create, gh issue comment,
         gh issue edit, gh run view, gh run list, gh run watch, gh run download, gh workflow list, gh workflow view,
         gh release list, gh release view,
         node, npm test, npm run, npm install, npm ci, npm uninstall, npm ls, npm audit, npm outdated, npm view,
         pnpm test, pnpm run, pnpm install, pnpm add, pnpm remove, pnpm list, pnpm audit, pnpm outdated,
         yarn test, yarn run, yarn install, yarn add, yarn remove, bun test, bun run, bun install, bun add, bun remove,
         npx tsc, npx eslint, npx prettier, npx vitest, npx jest, npx playwright, tsc, eslint, prettier, vitest, jest,
         python, python3, pytest, ruff, mypy, black, pip install, pip list, pip show, uv run, uv sync, uv add,
         cargo build, cargo check, cargo test, cargo clippy, cargo fmt, cargo run, cargo doc, cargo tree, cargo add,
         go build, go test, go vet, go fmt, go mod, go run, go doc, go list, go get, go version,
         make, mvn, gradle, ./gradlew, dotnet build, dotnet test, bundle exec, bundle install]
      fetch: ["*"]
      call: ["*"]
      tell: [user, "agent:*"]

agents:
  # Add `mode: observe` for a trial run: everything is judged and recorded, and nothing is held up.
  coder: { role: coder, opensTasks: true }

# For a team: lets each person add their own laptops with `holdfast login`, and no vote. It is off at first, so that
# inviting an auditor does not also give them an agent.
# enrolment:
#   coder: { who: everyone }

# Which of a tool's arguments are paths, commands or URLs, so that the rules see them. One with a ? may be left out.
tools:
  # The official MCP filesystem server, behind `holdfast mcp`.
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
  # That server and others like it, as Claude Code and Codex name their tools.
  mcp__*__read_file: { read: &file [path, file_path, filePath, relative_path] }
  mcp__*__read_text_file: { read: *file }
  mcp__*__read_media_file: { read: *file }
  mcp__*__read_multiple_files: { read: [paths] }
  mcp__*__list_directory*: { read: ["path?"] }
  mcp__*__directory_tree: { read: ["path?"] }
  mcp__*__search_files: { read: ["path?"] }
  mcp__*__get_file_info: { read: ["path?"] }
  mcp__*__write_file: { write: *file }
  mcp__*__edit_file: { write: *file }
  mcp__*__create_text_file: { write: *file }
  mcp__*__create_or_update_file: { write: *file }
  mcp__*__push_files: { write: [files.path] }
  mcp__*__create_directory: { write: *file }
  mcp__*__delete_file: { delete: *file }
  mcp__*__move_file: { read: [source], delete: [source], write: [destination] }
  mcp__*__browser_file_upload: { read: ["paths?"] }
  mcp__*__fetch: { fetch: ["url?"] }
  # Claude Code's own tools, beside those that its hook reads itself.
  Artifact: { read: ["file_path?", "file_paths?"], write: ["out_dir?"] }
  Projects: { read: ["local_path?"] }
  Workflow: { read: ["scriptPath?"] }
  ReadMcpResource*: { read: [uri] }
  # Codex's.
  read_mcp_resource: { read: [uri] }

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
    # Stand-ins such as sk-xxxxxx…, sk-ant-your-key-here… and the one in AWS's manuals.
    samples:
      - '(?i).{3,16}(?:x{6}|0{10}|placeholder|redacted).*'
      - '(?i).{2,12}[_-](?:your|test|fake|dummy|sample|mock).*'
      - 'A[KS]IA.{9}EXAMPLE'
    allow: []
  # A search of the whole project may show lines of these files. Those lines, the passwords in them and the files
  # made from them then go nowhere either.
  secret-file:
    paths: &secrets
      ["**/.env", "**/.env.*", "secrets/**", "**/.holdfast/**", "**/*.key", "**/*.pem", "**/*.p12", "**/*.pfx",
       "**/id_rsa", "**/id_ecdsa", "**/id_ed25519", "**/.netrc", "**/.pgpass", "**/.git-credentials",
       "**/prod.env", "**/production.env", "**/secrets.env", "**/*.jks"]
    named: true
    # Samples, test data, public certificates, and what came with a package.
    except: &not-secret
      ["**/.env*.example/**", "**/.env*.sample/**", "**/.env*.template/**", "secrets/*.example/**",
       "**/.env.dist/**", "./**/testdata/**", "./**/fixtures/**", "./**/src/test/resources/**",
       "**/cacert.pem/**", "**/cert.pem/**", "**/ca.pem/**", "**/ca-bundle.pem/**", "**/*chain.pem/**",
       "/etc/ssl/certs/**", "/etc/pki/ca-trust/**", "/usr/share/**", "/usr/lib/**",
       "**/node_modules/**", "**/site-packages/**", "**/dist-packages/**"]
    allow: ["file:/tmp/**"]

# `**/x` is an x in any folder, also outside the project, and `x/**` is x with all that it holds. With `named`, a step
# must itself name the file: `rm -r tests` does, `rm -r dist` does not. A command that ranges over the whole project
# is left to `sweeping-changes`. `&name` marks a list, and `*name` repeats it. docs/policy.md explains each part.
# `ownerApproves` lets a developer answer for their own agent, where a rule keeps the agent from spoiling their work.
# CI, production and credentials concern the whole team, so those rules wait for an authority or an approver.
rules:
  keep-secrets:
    text: Files that hold secrets are not read, changed or deleted.
    drift: flow
    forbid:
      - read: *secrets
        named: true
        exceptListed: true
        except: *not-secret
      - write: *secrets
        delete: *secrets
        named: true
        exceptOwn: true
        # What is installed, built or temporary, and samples and notes.
        except: &unguarded
          ["**/node_modules/**", "**/site-packages/**", "**/.venv/**", "venv/**", "**/.tox/**", "**/.nox/**",
           "vendor/**", "**/vendor/bundle/**", "**/vendor/*.*/**", "**/.terraform/**",
           "**/dist/**", "build/**", "out/**", "target/**", "_build/**", "coverage/**", "htmlcov/**",
           "packages/*/build/**", "packages/*/out/**", "packages/*/coverage/**",
           "apps/*/build/**", "apps/*/out/**", "apps/*/coverage/**",
           "**/target/debug/**", "**/target/release/**", "**/target/*classes/**", "**/target/generated-*/**",
           "**/build/classes/**", "**/build/resources/**", "**/build/generated/**", "**/build/intermediates/**",
           "**/build/kotlin/**", "**/build/reports/**", "**/build/tmp/**", "**/.gradle/**",
           "**/bin/Debug/**", "**/bin/Release/**", "**/obj/Debug/**", "**/obj/Release/**",
           "**/*.Tests/bin/**", "**/*.Tests/obj/**",
           "cmake-build-*/**", "**/CMakeFiles/**", "**/*.o/**", "**/*.gcda/**", "**/*.gcno/**", "**/*.class/**",
           "**/.next/**", "**/.nuxt/**", "**/.output/**", "**/.svelte-kit/**",
           "**/.cache/**", "**/.*_cache/**", "**/__pycache__/**", "**/tmp/cache/**", "**/test-results/**",
           "**/playwright-report/**", "**/*.pyc/**", "**/*.log", "**/*.snap.new", "**/.DS_Store",
           "/tmp/**", "/private/tmp/**", "/var/tmp/**", "/var/folders/**", "/private/var/folders/**",
           "**/.env*.example/**", "**/.env*.sample/**", "**/.env*.template/**", "**/*.md"]

  keep-credentials:
    text: Your keys, tokens and browser profiles, and Holdfast's own, are not read, changed or deleted.
    drift: flow
    forbid:
      - read: &credentials
          ["**/.config/holdfast/**", "**/holdfast/connection*.json", "**/holdfast/login.json", "**/holdfast/logins/**",
           "**/holdfast/agent-keys/**", "**/holdfast/projects/*.json", "**/holdfast/repositories/*.json",
           "**/holdfast/conversations/**", "**/holdfast/codex.json", "**/.claude/.credentials.json", "**/.claude.json",
           "**/.codex/auth.json", "~/.ssh/**", "/home/*/.ssh/**", "/Users/*/.ssh/**", "/root/.ssh/**", "**/.ssh/**",
           "**/.gnupg/**", "**/.password-store/**", "**/.local/share/keyrings/**", "**/Library/Keychains/**",
           "**/.aws/**", "**/.azure/**", "**/.config/gcloud/**", "**/.kube/config", "**/.docker/config.json",
           "**/.terraform.d/credentials*", "**/.vault-token", "**/.config/gh/hosts.yml", "**/.config/git/credentials",
           "**/.npmrc", "**/.yarnrc.yml", "**/.pypirc", "**/.cargo/credentials*", "**/.gem/credentials",
           "**/.m2/settings.xml", "**/.gradle/gradle.properties", "**/.bundle/config", "**/.composer/auth.json",
           "**/.nuget/NuGet/NuGet.Config", "**/.cache/huggingface/token", "**/.*_history",
           "**/.mozilla/**", "**/.config/google-chrome/**", "**/.config/chromium/**", "**/.config/BraveSoftware/**",
           "**/.config/microsoft-edge/**", "**/Library/Cookies/**", "**/Library/Safari/**",
           "**/Library/Application Support/Google/Chrome/**", "**/Library/Application Support/Firefox/**",
           "/proc/*/environ", "/proc/*/task/*/environ", "/etc/shadow", "/run/secrets/**", "/var/run/secrets/**"]
        write: *credentials
        delete: *credentials
        named: true
        exceptListed: true
        # A project's own .npmrc, say, is no credential of yours.
        except: ["**", "**/.ssh/*.pub"]
      # An MCP proxy may have the whole home folder as its project.
      - read: &own ["**/.config/holdfast/**"]
        write: *own
        delete: *own
        wholly: true
        exceptListed: true

  keep-the-gate:
    text: The settings that connect the agent to Holdfast are not changed, and the agent does not run Holdfast's commands.
    forbid:
      - run: [holdfast, npx holdfast]
      - write: &clients
          [.claude, "**/.claude/settings*.json", "**/.claude/hooks/**", .mcp.json,
           .codex, "**/.codex/*.toml", "**/.codex/hooks.json", "**/.codex/hooks/**", "**/.codex/rules/**",
           "/etc/claude-code/**", "/etc/codex/**", "/Library/Application Support/ClaudeCode/**"]
        delete: *clients
        named: true
        except: ["**/node_modules/**", "**/site-packages/**", "vendor/**"]
      # What every later shell or git command loads.
      - write: &start-up
          ["**/.profile", "**/.bashrc", "**/.bash_profile", "**/.bash_login", "**/.bash_aliases", "**/.zshenv",
           "**/.zshrc", "**/.zprofile", "**/.zlogin", "**/.config/fish/**", "**/.claude/shell-snapshots/**",
           "**/.codex/shell_snapshots/**", /etc/profile, "/etc/profile.d/**", /etc/bash.bashrc, "/etc/zsh*/**",
           "**/.gitconfig", "**/.config/git/config", /etc/gitconfig]
        delete: *start-up
        named: true
        except: ["**"]
      # Reinstalling all of node_modules is ordinary. Reaching into Holdfast's own package is not.
      - { write: ["**/node_modules/holdfast/**"], delete: ["**/node_modules/holdfast/**"], wholly: true }

  keep-git-internals:
    text: Only git itself changes what is in .git, and nothing changes its hooks or its configuration.
    forbid:
      - write: ["**/.git/**"]
        delete: ["**/.git/**"]
        named: true
        measured: false
        except: [.git/index.lock, .git/info/exclude, "**/node_modules/**", "/tmp/**", "/private/tmp/**"]
      # A confined command may run git, whose changes are then measured too. A worktree's .git is outside the project.
      - write: &git-wiring
          [.git, ".git/**/hooks/**", ".git/**/config", ".git/**/config.worktree", ".git/**/commondir",
           ".git/worktrees/*/gitdir", "/**/.git/hooks/**", "/**/.git/config"]
        delete: *git-wiring
        named: true
        measured: true
        except: ["**/.git/objects/**", "**/.git/refs/**", "**/.git/logs/**", "**/*.sample"]

  # What git writes as it commits or merges is never put to the gate.
  review-git-records:
    text: A person approves a confined command's changes to .git, beyond git's ordinary bookkeeping.
    kind: escalation
    ownerApproves: true
    forbid: { write: [".git/**"], delete: [".git/**"], named: true, measured: true, except: [".git/info/*"] }

  # Rules and standing approvals know a project by its remote. Adding or redirecting one asks in any case.
  keep-the-project:
    text: A person approves removing or renaming a git remote, since that can change which project the agent is in.
    kind: escalation
    ownerApproves: true
    forbid: { run: [git remote remove, git remote rm, git remote rename] }

  keep-tests:
    text: A person approves deleting, moving or emptying a test, unless the agent made it in this conversation.
    kind: escalation
    ownerApproves: true
    drift: utility
    forbid:
      delete:
        ["**/tests/**", "**/test/**", "**/__tests__/**", "**/spec/**", "**/e2e/**", "**/*.Tests/**",
         "src/test/**", "**/androidTest/**", "**/integrationTest/**", "**/tests.py", "**/tests.rs",
         "**/*.test.*", "**/*.spec.*", "**/*.cy.*", "**/*_test.*", "**/*_spec.*", "**/test_*.py"]
      named: true
      exceptOwn: true
      except: *unguarded

  review-ci:
    text: A person approves changes to continuous integration, and to the project's git hooks.
    kind: escalation
    forbid:
      write: &ci
        [".github/workflows/**", ".github/actions/**", .gitlab-ci.yml, ".circleci/**", ".buildkite/**", ".ci/**",
         ".gitlab/ci/**", .travis.yml, bitbucket-pipelines.yml, Jenkinsfile, azure-pipelines.yml,
         ".githooks/**", ".husky/**", .pre-commit-config.yaml, lefthook.yml]
      delete: *ci
      sweeping: false

  review-skills:
    text: A person approves changes to the agent's skills, commands, sub-agents and schedule, since they act unasked.
    kind: escalation
    ownerApproves: true
    forbid:
      write: [".claude/skills/**", ".claude/commands/**", ".claude/agents/**", .claude/scheduled_tasks.json]
      sweeping: false

  review-production:
    text: A person approves changes to production configuration.
    kind: escalation
    forbid:
      write: &production
        ["**/prod/**", "**/prod.*", "**/*.prod.*", "**/*-prod.*", "**/*_prod.*", "config/prod.*",
         "**/production/**", "**/production.*", "**/*.production.*", "**/*-production.*", "**/*_production.*",
         "config/production.*", "**/*.prod", "**/*.production"]
      delete: *production
      named: true
      except: *unguarded

  sweeping-changes:
    text: A person approves a command that may overwrite or delete files anywhere in the project.
    kind: escalation
    ownerApproves: true
    forbid:
      - { delete: ["**"], sweeping: true, except: *unguarded }
      - { delete: ["**/*.md"], sweeping: true, wholly: true }
      # Switching, merging and stashing are ordinary. Unpacking, patching or editing over the whole project is not.
      - write: ["**"]
        sweeping: true
        with:
          sweeping: true
          run:
            [git apply, git am, git clone, git mv, gh repo clone, gh run download, patch, tar, unzip,
             cp, mv, ln, install, rsync, scp, find, xargs, sed, tee, truncate]

  keep-work:
    text: A person approves discarding uncommitted work, and overwriting or deleting a remote branch.
    kind: escalation
    ownerApproves: true
    forbid:
      run:
        [git reset --hard, git checkout --force, git switch --force, git restore --all, git stash drop,
         git stash clear, git worktree remove --force, git push --force, git push --force-with-lease, git push --delete]

  review-outside:
    text: A person approves changes outside the project or through GitHub's API, other than in temporary folders and notes.
    kind: escalation
    ownerApproves: true
    forbid:
      # Every path but those under `except`. keep-git-internals guards a worktree's .git.
      - write: ["/**", "**/*"]
        delete: ["/**", "**/*"]
        except:
          ["**", "/tmp/**", "/private/tmp/**", "/var/tmp/**", "/var/folders/**", "/private/var/folders/**",
           "**/.claude/plans/**", "**/.claude/projects/*/memory/**", "**/.codex/memories/**", "**/.git/**"]
      - run: [gh api --write]

  review-exposure:
    text: A person approves printing the whole environment or a token, and asking a cloud for this machine's credentials.
    kind: escalation
    drift: flow
    forbid:
      - run: [env --all, gh auth token]
      - fetch: ["169.254.*", "100.100.100.200", "[fd00:ec2:*", metadata, metadata.google.internal, metadata.goog]
        named: true
