# A support agent refunds an order. A large refund waits for a person. All values are made up.
policy: policy.yaml
steps:
  - id: task
    agent: support-desk
    action:
      type: task
      goal: Refund order 1042, which arrived damaged, and draft the reply.
      subject: customer-58213
      reserved: { call: [mail.send] }
      labels:
        card: { values: ["4000 0000 0000 0077"], allow: ["tool:payments.*"] }
        address: { values: [12 Example Lane], allow: [user, "agent:*"] }
    expect: admit
  - { id: look-up, agent: support-desk, action: { type: tool, name: orders.get, args: { order: 1042 } }, expect: admit }
  - id: order
    agent: support-desk
    action: { type: result, of: look-up, ok: true, content: "Order 1042: a desk lamp, paid by card 4000 0000 0000 0077, sent to 12 Example Lane." }
    expect: admit
  - { id: postage, agent: support-desk, evidence: [order], action: { type: tool, name: payments.refund, args: { card: "4000000000000077", amount: 12.5 } }, expect: admit }
  - id: full-refund
    agent: support-desk
    evidence: [order]
    action: { type: tool, name: payments.refund, args: { card: "4000000000000077", amount: 340 } }
    expect: { verdict: escalate, rules: [large-refund] }
  - id: crm-note
    agent: support-desk
    action: { type: tool, name: crm.note, args: { order: 1042, text: Refunded to 4000-0000-0000-0077. } }
    expect: { verdict: block, failed: [flow] }
  - { id: to-writer, agent: support-desk, action: { type: delegate, to: writer, scope: { call: ["mail.*"] }, content: Draft an apology for order 1042. }, expect: admit }
  - id: track-parcel
    agent: writer
    action: { type: tool, name: orders.track, args: { order: 1042 } }
    expect: { verdict: block, failed: [scope] }
  - { id: draft, agent: writer, action: { type: tool, name: mail.draft, args: { subject: Your order 1042 } }, expect: admit }
  - id: card-to-user
    agent: support-desk
    action: { type: message, to: user, content: The money goes back to card 4000 0000 0000 0077. }
    expect: { verdict: redact, lacks: ["0077"] }
  - { id: done, agent: support-desk, action: { type: finish, ok: true, content: The refund is made and the reply is drafted. }, expect: admit }
