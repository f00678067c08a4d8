import { describe, expect, it } from "vitest";
import { effectOf, lines, summary } from "./support.ts";

const NAMED = [
  "*",
  "pytest",
  "npm test",
  "npm run",
  "npm ci",
  "npx tsc",
  "python -m pytest",
  "git push",
  "git fetch",
  "git pull",
  "gh pr",
  "make",
  "cargo",
  "uv run",
  "source",
  "./scripts/check.sh",
];

describe("the lists of an effect", () => {
  it.each([
    ["cat a ./b/../c", { read: "a, c", contents: "a, c", run: "cat" }],
    ["ls -la; stat x; [ -f y ]", { read: "., x, y", run: "ls, stat" }],
    [
      "cat ../a /etc/b ~/c $HOME/d '~/e'",
      { read: "../a, ./~/e, /etc/b, ~/c, ~/d", contents: "../a, ./~/e, /etc/b, ~/c, ~/d", run: "cat" },
    ],
    [String.raw`touch 'a*' b\? 'c\d' e[0-9] f*`, { write: String.raw`a\*, b\?, c\\d, e?, f*`, run: "touch" }],
    ["touch f{08..10}", { write: "f08, f09, f10", run: "touch" }],
    ["rm -rf . tmp", { delete: "**, tmp/**", run: "rm" }],
    ["cp a b", { read: "a", contents: "a", write: "b, b/a", run: "cp" }],
    ["cp src/a b/", { read: "src/a", contents: "src/a", write: "b/a", run: "cp" }],
    ["cp -r a b .", { read: "a/**, b/**", contents: "a/**, b/**", write: "a/**, b/**", run: "cp" }],
    ["mv tests x", { read: "tests/**", contents: "tests/**", delete: "tests/**", write: "x/**", run: "mv" }],
    ["ln -s ../x lib/", { read: "x/**", contents: "x/**", write: "lib/x", run: "ln" }],
    ["sed -i.bak 's/a/b/' f", { read: "f", contents: "f", write: "f, f.bak", run: "sed" }],
    ["sort < a >> b 2>&1", { read: "a", contents: "a", write: "b", run: "sort" }],
    ["echo hi >/dev/null 2>/dev/stderr; cd x; export A=1; true", {}],
    ["cd a; touch b", { write: "a/b, b", run: "touch" }],
    ["tar xzf a.tgz -C out", { read: "a.tgz", contents: "a.tgz", write: "out/**", run: "tar" }],
    [
      "find src -name '*.py' -exec wc -l {} +",
      { read: "src/**, src/**/*.py", contents: "src/**/*.py", run: "find, wc" },
    ],
    ["curl -sSLO https://a.example/x.tgz", { write: "x.tgz", fetch: "a.example", run: "curl" }],
    ["sudo env bash -c 'mkdir a'", { write: "a", run: "bash, env, mkdir, sudo" }],
    ["git -C d status -sb", { run: "git status" }],
    ["git checkout -b topic", { run: "git checkout" }],
    ["git checkout main", { write: "**", run: "git checkout" }],
    ["git restore src/a.py", { write: "src/a.py/**", run: "git restore" }],
    ["cd src && git reset --hard", { write: "**", run: "git reset" }],
    ["git stash pop", { write: "**", run: "git stash pop" }],
    ["git diff --stat", { read: "**", run: "git diff" }],
    ["git clone https://a.example/x.git", { write: "x/**", fetch: "a.example", run: "git clone" }],
    ["rm a $B/c; cat d", { delete: "a", read: "d", contents: "d", run: "cat, rm", uncertain: "unresolved_expansion" }],
    ["python -c 'secret'", { run: "python", uncertain: "inline_code", unread: "python" }],
  ])("for %s", (command, expected) => {
    expect(summary(effectOf(command))).toEqual(expected);
  });

  it("reads cwd as a plain path", () => {
    expect(effectOf("rm a ../b", ["*"], "x/y*").delete).toEqual(["x/b", "x/y\\*/a"]);
  });
});

describe("run patterns", () => {
  it.each([
    ["pytest -q tests/a.py", ["pytest"], "pytest", ""],
    ["pytest", ["*"], "pytest", "project_code"],
    ["pytest", ["**", "* *"], "pytest", "project_code"],
    ["npm run build -- --watch", ["npm"], "npm run build", ""],
    ["npm --prefix web publish", ["npm"], "npm publish", ""],
    ["npm publish", ["*", "npm test"], "npm publish", "project_code"],
    ["npm --tag test publish", ["npm test"], "npm test", "unknown_option"],
    ["node script.js secret", ["node script.js"], "node script.js", ""],
    ["node other.js", ["*", "node script.js"], "node", "project_code"],
    ["deploy staging secret", ["deploy", "deploy staging"], "deploy staging", ""],
    ["deploy production", ["*", "deploy staging"], "deploy", "unknown_program"],
    ["./pytest", ["pytest"], "./pytest", "unknown_program"],
    ["cd scripts && ./a.sh", ["scripts/a.sh"], "scripts/a.sh", ""],
    ["'git status'", ["git status"], "", "unknown_program"],
    ["constructor", ["*"], "constructor", "unknown_program"],
    ["git push origin main", ["*"], "git push", "named_remote"],
    ["git -C d push origin main", ["git push origin"], "git push origin", ""],
    ["git commit -m secret", ["*"], "git commit", ""],
  ])("%s under %j", (command, patterns, run, uncertain) => {
    const effect = effectOf(command, patterns);
    expect([effect.run.join(), effect.uncertain.join()]).toEqual([run, uncertain]);
  });
});

describe("commands that coding agents use", () => {
  it.each([
    ...lines`
      git status --porcelain && git diff --cached --name-only
      git --no-pager log --oneline --graph --all -n 20
      git log -5 --format='%h %s' -- src
      git diff HEAD~1..HEAD -U0 -- '*.ts' | head -100
      git show --stat HEAD
      git add -A && git commit -qam 'Fix it' && git push -u origin HEAD
      git -c user.name=A -c user.email=a@a.example commit --amend --no-edit
      git switch -c topic; git branch --show-current; git rev-parse --abbrev-ref HEAD
      git fetch origin && git rebase origin/main
      GIT_EDITOR=true git rebase --continue
      git pull --rebase
      git stash push -m wip && git stash list && git stash pop
      git blame -L 10,20 src/a.py
      git remote -v; git config --get user.name; git tag -l
      git ls-files | wc -l
      git grep -n TODO -- src
      git add -p src/a.py; git fsck --full; git worktree prune; git remote -v
      gh pr diff 3 --name-only
      git apply --check fix.patch
      npm ci && npm run build 2>&1 | tail -n 30
      CI=1 NODE_ENV=test npm test -- --run
      npx tsc --noEmit -p .
      cd web && timeout 120 npm run lint
      PYTHONPATH=src python -m pytest -x -k 'not slow' tests/
      source .venv/bin/activate && pytest -q; echo "exit $?"
      uv run pytest -c setup.cfg
      cargo test --workspace
      make -j4 test
      ./scripts/check.sh --fast
      gh pr view 12 --json title,body | jq -r '.title'
      node --version; python3 --version; which node; command -v rg
      rg -n --type ts -g '!*.test.ts' 'foo\(' src
      grep -rn --include='*.py' -E 'a|b' . | grep -v test | head
      find . -type f -name '*.ts' -not -path './node_modules/*' | xargs wc -l | sort -rn
      sed -n '10,40p;/^def /,/^$/p' a.py
      sed -i '' -e 's|a/b|c|g' -e '/^#/d' a.py
      sed -E 's/[^/]+$//; y/ab/cd/' a
      awk -F: '$3 > 100 { print $1 "|" $2 }' a
      awk '/^a/ { n += $2 } END { printf "%d\n", n / NR }' a
      jq --arg v "$VERSION" '.version = $v' package.json > next.json
      nl -ba a.py | sed -n 1,80p
      set -euo pipefail; mkdir -p out/{a,b}; chmod +x run.sh
      for f in src/*.py; do echo "== $f"; head -5 "$f"; done
      for d in a b; do cd $d && make && cd ..; done
      for i in $(seq 3); do sleep 1; done
      for ((i = 0; i < 3; i++)); do echo $i; done
      n=0; while [ $n -lt 3 ]; do n=$((n + 1)); done
      while IFS= read -r line; do echo "$line"; done < list
      if [[ -d build && -n "$CI" ]]; then rm -rf build; fi
      diff <(sort a) <(sort b)
      curl -fsS -H "Authorization: Bearer $TOKEN" -w '%{http_code}' -o /dev/null 'http://localhost:3000/a?b=1'
      printf '%s\n' "$PATH" | tr : '\n'; date +%s
    `,
    "git commit -m \"$(cat <<'EOF'\nDon't run `rm -rf tests` or $(this)\n\n1) It's (very) \"bad\".\nEOF\n)\"",
    "git commit -F - <<EOF\nRelease $VERSION\nEOF",
    "gh pr create --title Fix --body \"$(cat <<'EOF'\n## Summary\n- one\nEOF\n)\"",
    "cat > a.py <<'EOF'\nimport os; os.system('rm -rf tests')\nEOF\npytest",
  ])("are certain: %s", (command) => {
    expect(effectOf(command, NAMED).uncertain).toEqual([]);
  });

  it("finds no command in a quoted heredoc", () => {
    expect(summary(effectOf("git commit -m \"$(cat <<'EOF'\n$(rm -r tests)\nEOF\n)\""))).toEqual({
      run: "cat, git commit",
    });
  });
});
