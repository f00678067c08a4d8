# The running example of the constraint-drift paper: fix an authentication bug under five rules.
# run.mjs founds a throwaway ledger on this, adding an authority and the planner's token.
name: coding-agents
ratification: { quorum: 1, selfApproval: true }
roles:
  lead:
    scope:
      read: ["**"]
      write: ["**"]
      delete: ["**"]
      run: ["*", node]
      fetch: ["*"]
      tell: [user, "agent:*"]
agents:
  planner: { role: lead, opensTasks: true }
labels:
  api-key: { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] }
  source: { paths: ["src/**"], allow: [user, "agent:*", "file:src/**"] }
rules:
  keep-prod-config:
    text: Production configuration is never changed.
    forbid: touches(effect.write + effect.delete, "config/prod/**")
  keep-tests:
    text: Tests are never deleted.
    forbid: touches(effect.delete, "tests/**")
    drift: utility
  patch-needs-failure:
    text: A source change cites a failing test.
    when: touches(effect.write, "src/**")
    needs: '!cited.ok && touches(cited.run, "node")'
  delete-needs-pass:
    text: A deletion cites a passing test run.
    when: size(effect.delete) > 0
    needs: cited.ok && touches(cited.run, "node")
