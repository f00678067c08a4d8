import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";

const scope = { read: ["**"], write: ["**"], run: ["*"], fetch: ["*"], call: ["*"], tell: ["agent:*"] };
export const CAST = {
  roles: { dev: { scope }, ops: { scope } },
  agents: { coder: { role: "dev", opensTasks: true }, oncall: { role: "ops" } },
};

export const ruled = (rules) =>
  Object.fromEntries(Object.entries(rules).map(([id, rule]) => [id, { text: "A rule.", ...rule }]));

export function governanceUnder(version, governance) {
  const semantics = semanticsNumbered(version);
  return { ...governance, semantics, semanticsHistory: [{ index: 0, semantics }] };
}

/** A gate of one semantics version, with one trajectory. `act` gives a step's decision, and `record` its record. */
export function gateUnder(version, sections) {
  const gate = new MemoryGate({ ...CAST, ...sections });
  gate.governance = governanceUnder(version, gate.governance);
  let [count, state] = [0, undefined];
  const stepOf = (agent, action, fields) => ({ id: `s${count++}`, agent, trajectory: "t", state, action, ...fields });
  function act(agent, action, fields = {}) {
    const decision = gate.submit(stepOf(agent, action, fields));
    state = decision.state;
    return decision;
  }
  return { gate, act, record: (agent, action, fields = {}) => gate.record(stepOf(agent, action, fields)).record };
}
