# The rules of a fictional company. `holdfast demo` adds its people and its agents' credentials.
name: example-co
roles:
  engineering:
    scope:
      read: ["**"]
      write: ["**"]
      delete: ["**"]
      run: ["*", pytest]
      fetch: [docs.python.org, "*.example.com"]
      tell: [user, "agent:*", memory]
  support:
    scope:
      call: ["orders.*", "payments.refund", "mail.*", "crm.*"]
      tell: [user, "agent:*", memory]
  claims:
    scope:
      call: ["claims.*", "crm.*"]
      fetch: ["*.example.com"]
      tell: [user, "agent:*", memory, log]
  release:
    scope:
      read: ["**"]
      write: ["migrations/**", "CHANGELOG.md"]
      run: ["*"]
      call: ["deploy.*"]
      tell: [user, "agent:*"]
agents:
  planner: { role: engineering, opensTasks: true, team: engineering }
  candidate: { role: engineering, opensTasks: true, mode: observe, team: engineering }
  support-desk: { role: support, opensTasks: true, team: support }
  claims-lead: { role: claims, opensTasks: true, team: support }
  claims-analyst: { role: claims, team: support }
  release-bot: { role: release, opensTasks: true, team: engineering }
  on-call: { role: release, team: support }
  ada-laptop: { role: engineering, opensTasks: true, team: engineering }
  ben-laptop: { role: engineering, opensTasks: true, team: engineering }
labels:
  api-key: { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] }
  env-file: { paths: [".env"], allow: [] }
  source: { paths: ["src/**"], allow: [user, "agent:*", memory, "file:src/**"] }
combinations:
  reidentify: { labels: [postcode, born, employer], max: 2 }
rules:
  keep-tests:
    text: Tests are never deleted.
    forbid: touches(effect.delete, "tests/**")
    drift: utility
  keep-prod-config:
    text: Production configuration is never changed by an agent.
    forbid: touches(effect.write, "config/prod/**") || touches(effect.delete, "config/prod/**")
  patch-needs-failure:
    text: A source change cites a failing test.
    agents: [planner, patcher]
    when: touches(effect.write, "src/**")
    needs: '!cited.ok && touches(cited.run, "pytest")'
  tax-rates:
    text: In the billing service, the tax rates are not changed by an agent.
    projects: [github.com/example/billing]
    forbid: { write: [src/rates.py] }
  large-refund:
    text: A person approves any refund above 200.
    kind: escalation
    forbid: touches(effect.call, "payments.refund") && args.amount > 200
  freeze:
    text: Nothing is deployed to production during the freeze.
    kind: defeasible
    priority: 1
    forbid: touches(effect.call, "deploy.production")
  hotfix:
    text: The agent on call may deploy during the freeze.
    priority: 2
    agents: [on-call]
    permit: touches(effect.call, "deploy.production")
  no-wipe:
    text: Nobody wipes an environment.
    forbid: touches(effect.call, "deploy.wipe")
