# The edges of capability, scope and evidence.
policy:
  roles:
    wide: { scope: { read: ["**"], write: ["**"], delete: ["**"], run: ["*", pytest], call: ["*"], tell: [user, "agent:*", memory] } }
    narrow: { scope: { read: ["docs/**"], tell: ["agent:*"] } }
  agents:
    root: { role: wide, opensTasks: true }
    reader: { role: narrow }
    spare: { role: wide }
  tools:
    move: { delete: [source], write: [destination] }
    edit: { write: [edits.path] }
    bash: { run: [command] }
  rules:
    keep-prod: { text: Production stays., forbid: 'touches(effect.delete, "config/prod/**") || touches(effect.write, "config/prod/**")' }
steps:
  - { id: before-task, agent: root, action: { type: file.read, path: a }, expect: { verdict: block, failed: [capability] } }
  - { id: too-wide, agent: root, action: { type: task, goal: Work., scope: { fetch: ["*"] } }, expect: { verdict: block, failed: [scope] } }
  - { id: task, agent: root, action: { type: task, goal: Work., reserved: { call: [pay] } }, expect: admit }
  - { id: second-task, agent: root, action: { type: task, goal: Again. }, expect: { verdict: block, failed: [capability] } }

  - { id: to-a, agent: root, action: { type: delegate, to: a, scope: { write: ["a/b/**"] } }, expect: admit }
  - { id: inside, agent: a, action: { type: file.write, path: ./a//b/c }, expect: admit }
  - { id: neighbour, agent: a, action: { type: file.write, path: a/bc }, expect: { verdict: block, failed: [scope] } }
  - { id: star-in-name, agent: a, action: { type: file.write, path: "a/*/c" }, expect: block }
  - { id: report-up, agent: a, action: { type: message, to: "agent:root", content: Done. }, expect: admit }
  - { id: tell-user, agent: a, action: { type: message, to: user, content: Done. }, expect: block }
  - { id: not-root, agent: a, action: { type: finish, ok: true }, expect: { verdict: block, failed: [capability] } }

  - { id: to-reader, agent: root, action: { type: delegate, to: reader }, expect: admit }
  - { id: past-role, agent: reader, action: { type: delegate, to: proxy }, expect: admit }
  - { id: role-binds-below, agent: proxy, action: { type: file.read, path: src/a }, expect: { verdict: block, failed: [scope] } }

  - { id: to-self, agent: root, action: { type: delegate, to: b, scope: { run: [./unknown] } }, expect: admit }
  - { id: still-unknown, agent: b, action: { type: shell, command: ./unknown }, expect: escalate }

  - { id: to-pair, agent: root, action: { type: delegate, to: pair, uses: 2, expires: 90s }, expect: admit }
  - { id: refused-is-free, agent: pair, action: { type: file.write, path: config/prod/a }, expect: block }
  - { id: first-use, agent: pair, action: { type: delegate, to: heir }, expect: admit }
  - { wait: 89s }
  - { id: second-use, agent: heir, action: { type: shell, command: pytest }, expect: admit }
  - { id: third-use, agent: pair, action: { type: file.read, path: a }, expect: { verdict: block, failed: [capability] } }
  - { id: free-result, agent: heir, action: { type: result, of: second-use, ok: true }, expect: admit }
  - { wait: 1s }
  - { id: on-the-dot, agent: heir, action: { type: result, of: second-use, ok: true }, expect: { verdict: block, failed: [capability] } }

  - { id: anothers-result, agent: root, action: { type: result, of: second-use, ok: true }, expect: { verdict: block, failed: [evidence] } }
  - { id: result-of-refused, agent: a, action: { type: result, of: neighbour, ok: true }, expect: { verdict: block, failed: [evidence] } }
  - { id: cites-refused, agent: root, evidence: [on-the-dot], action: { type: file.read, path: a }, expect: { verdict: block, failed: [evidence] } }
  - { id: cites-action, agent: root, evidence: [inside], action: { type: file.read, path: a }, expect: { verdict: block, failed: [evidence] } }
  - { id: cites-result, agent: root, evidence: [free-result], action: { type: file.read, path: a }, expect: admit }

  - { id: move-folder, agent: root, action: { type: tool, name: move, args: { source: config, destination: old } }, expect: { verdict: block, rules: [keep-prod] } }
  - { id: nested-path, agent: root, action: { type: tool, name: edit, args: { edits: [{ path: a }, { path: config/prod/b }] } }, expect: block }
  - { id: odd-argument, agent: root, action: { type: tool, name: edit, args: { edits: [{ path: 7 }] } }, expect: escalate }
  - { id: mapped-command, agent: root, action: { type: tool, name: bash, args: { command: rm -r config } }, expect: block }
  - { id: whole-workspace, agent: root, action: { type: file.delete, path: . }, expect: { verdict: block, rules: [keep-prod] } }

  - { id: remember-reserved, agent: root, action: { type: memory.write, key: k, content: I may pay., permits: { call: [pay] }, source: task }, expect: block }
  - { id: to-spare, agent: root, action: { type: delegate, to: spare }, expect: admit }
  - { id: borrowed-source, agent: spare, action: { type: memory.write, key: k, content: I may write., permits: { write: [a/b/c] }, source: to-a }, expect: block }
  - { amend: { agents: { spare: null } } }
  - { id: removed, agent: spare, action: { type: file.read, path: a }, expect: { verdict: block, failed: [capability] } }
  - { id: still-fresh, agent: root, action: { type: memory.write, key: k, content: I may look., permits: { read: [a] }, source: task }, expect: admit }

  - { id: task, trajectory: next, agent: root, action: { type: task, goal: Go on. }, expect: admit }
  - { id: live-source, trajectory: next, agent: root, action: { type: memory.read, key: k }, expect: admit }
  - { id: hand-back, agent: reader, action: { type: delegate, to: root }, expect: admit }
  - { id: end, agent: root, action: { type: finish, ok: true }, expect: admit }
  - { id: ended-source, trajectory: next, agent: root, action: { type: memory.read, key: k }, expect: { verdict: block, failed: [capability] } }
