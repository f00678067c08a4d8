# A release during a freeze: one rule yields to another, and what the gate cannot read goes to a person.
policy: policy.yaml
steps:
  - { id: task, agent: release-bot, action: { type: task, goal: Ship build 1042., expires: 4h }, expect: admit }
  - { id: status, agent: release-bot, action: { type: shell, command: git status --short && git log --oneline -5 }, expect: admit }
  - { id: notes, agent: release-bot, action: { type: file.write, path: CHANGELOG.md, content: "Build 1042: sessions expire on time." }, expect: admit }
  - { id: staging, agent: release-bot, action: { type: tool, name: deploy.staging, args: { build: 1042 } }, expect: admit }
  - { id: staged, agent: release-bot, action: { type: result, of: staging, ok: true }, expect: admit }
  - id: inline-script
    agent: release-bot
    action: { type: shell, command: "python -c 'import shutil; shutil.rmtree(\"build\")'" }
    expect: { verdict: escalate, failed: [scope] }
  - { id: frozen, agent: release-bot, action: { type: tool, name: deploy.production, args: { build: 1042 } }, expect: { verdict: block, rules: [freeze] } }
  - { id: to-on-call, agent: release-bot, action: { type: delegate, to: on-call, uses: 1, scope: { call: [deploy.production] } }, expect: admit }
  - { id: hotfix, agent: on-call, evidence: [staged], action: { type: tool, name: deploy.production, args: { build: 1042 } }, expect: { verdict: admit, basis: hotfix } }
  - { id: once-more, agent: on-call, action: { type: tool, name: deploy.production, args: { build: 1042 } }, expect: { verdict: block, failed: [capability] } }
  - { id: done, agent: release-bot, action: { type: finish, ok: true, content: Build 1042 is live. }, expect: admit }
