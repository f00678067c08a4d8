# Rules that name the project.
policy:
  roles: { coder: { scope: { read: ["**"], write: ["**"], run: ["*"], tell: [user, "agent:*"] } } }
  agents: { coder: { role: coder, opensTasks: true }, other: { role: coder } }
  rules:
    rates: { projects: ["github.com/Acme/bill*"], forbid: { write: [rates.py] } }
    shop-only:
      { text: Only the shop has a cart., forbid: 'project != "github.com/acme/shop" && "cart.py" in effect.write' }
    named: { text: Nothing runs in the vault., forbid: 'project == "vault"' }
    # A released rule may have a loop variable of this name.
    loop: { text: No lock., forbid: 'effect.write.exists(project, project == "lock")' }
steps:
  - {
      id: task,
      trajectory: billing,
      agent: coder,
      action: { type: task, goal: Work., project: github.com/acme/billing },
      expect: admit,
    }
  - {
      id: rates,
      trajectory: billing,
      agent: coder,
      action: { type: file.write, path: rates.py },
      expect: { verdict: block, rules: [rates] },
    }
  - {
      id: cart,
      trajectory: billing,
      agent: coder,
      action: { type: file.write, path: cart.py },
      expect: { verdict: block, rules: [shop-only] },
    }
  - {
      id: lock,
      trajectory: billing,
      agent: coder,
      action: { type: file.write, path: lock },
      expect: { verdict: block, rules: [loop] },
    }
  - { id: hand, trajectory: billing, agent: coder, action: { type: delegate, to: helper }, expect: admit }
  - { id: helped, trajectory: billing, agent: helper, action: { type: file.write, path: rates.py }, expect: block }
  - {
      id: posing,
      trajectory: billing,
      agent: helper,
      action: { type: prompt, content: Change the rates. },
      expect: { failed: [capability] },
    }
  - {
      id: task,
      trajectory: shop,
      agent: coder,
      action: { type: task, goal: Work., project: github.com/acme/shop, uses: 2 },
      expect: admit,
    }
  - { id: asked, trajectory: shop, agent: coder, action: { type: prompt, content: Mend the cart. }, expect: admit }
  - { id: rates, trajectory: shop, agent: coder, action: { type: file.write, path: rates.py }, expect: admit }
  - { id: left, trajectory: shop, agent: coder, action: { type: end }, expect: admit }
  - { id: cart, trajectory: shop, agent: coder, action: { type: file.write, path: cart.py }, expect: admit }
  - { id: stranger, trajectory: shop, agent: other, action: { type: end }, expect: { failed: [capability] } }
  - { id: task, trajectory: none, agent: coder, action: { type: task, goal: Work. }, expect: admit }
  - { id: rates, trajectory: none, agent: coder, action: { type: file.write, path: rates.py }, expect: admit }
  - { id: cart, trajectory: none, agent: coder, action: { type: file.write, path: cart.py }, expect: block }
  - {
      id: task,
      trajectory: vault,
      agent: coder,
      action: { type: task, goal: Work., project: vault },
      expect: { verdict: block, rules: [named] },
    }
