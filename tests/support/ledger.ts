import { answerMessage, saltAnswer } from "../../lib/authoring/ballot.ts";
import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { chainHash, randomHex, sha256Hex } from "../../lib/core/crypto/hash.ts";
import { eventChainStart, eventsMessage } from "../../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import { foundLedger } from "../../lib/ledger/open.ts";
import { startServer } from "../../lib/server/serve.ts";

const names = ["ada", "ben", "cy", "planner", "worker", "trial"];
export const PEMS = Object.fromEntries(names.map((name) => [name, generatePrivateKeyPem()]));
export const SIGNERS = Object.fromEntries(names.map((name) => [name, signerFromPem(PEMS[name])]));

export const tokenOf = (agent) => `test-token-of-${agent}`;
export const credentialOf = (agent) => ({ agent, token: `sha256:${sha256Hex(tokenOf(agent))}` });
const listed = (agent, rest) => ({ tokens: [credentialOf(agent).token], keys: [SIGNERS[agent].publicKey], ...rest });
const everything = { read: ["**"], write: ["**"], delete: ["**"], run: ["*", "pytest"], fetch: ["*"], call: ["*"] };

/** Three authorities with a quorum of two. Ada owns `planner`, and `trial` is only observed. */
export const POLICY = {
  name: "tests",
  authorities: Object.fromEntries(["ada", "ben", "cy"].map((id) => [id, { keys: [SIGNERS[id].publicKey] }])),
  people: { noor: { access: "reviewer" }, ivo: { access: "auditor" }, vera: { access: "viewer" } },
  roles: { lead: { scope: { ...everything, tell: ["user", "agent:*", "memory", "log"] } } },
  agents: {
    planner: listed("planner", { role: "lead", owner: "ada", opensTasks: true }),
    worker: listed("worker", { role: "lead" }),
    trial: listed("trial", { role: "lead", opensTasks: true, mode: "observe" }),
  },
  labels: { "api-key": { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] } },
  rules: {
    "keep-tests": { text: "Tests are never deleted.", forbid: 'touches(effect.delete, "tests/**")' },
    migrations: { text: "A person sees each.", kind: "escalation", forbid: 'touches(effect.write, "migrations/**")' },
  },
};

/** `sections` replace those of POLICY. Close the ledger when done. */
export async function foundTestLedger(location, sections = {}, options = {}) {
  const policy = { ...POLICY, ...sections };
  return foundLedger(await openDatabase(location), new Keyring(location.dataDir), { policy, ...options });
}

/** `more` is `{ standing }` or `{ reason }`. */
export function ballotOf(authority, { digest }, vote = "approve", more = {}, signer = SIGNERS[authority]) {
  const answer = saltAnswer({ vote, ...more });
  return { authority, ...answer, signature: signer.sign(answerMessage(digest, answer)) };
}

export const eventOf = (id, action, rest = {}) => ({
  id,
  time: "2026-01-01T00:00:00Z",
  nonce: randomHex(16),
  action,
  ...rest,
});

/** Signs `events.slice(from)`, where `events` is the agent's whole chain. */
export function signedBatch({ agent, trajectory, events, from = 0, signer = SIGNERS[agent] }) {
  const head = events.reduce(
    (h, event) => chainHash(h, sha256Hex(canonicalJson(event))),
    eventChainStart({ agent, trajectory }),
  );
  return { agent, trajectory, from, events: events.slice(from), head, signature: signer.sign(eventsMessage(head)) };
}

/** Calls a server's API as agents and authorities would. */
export function clientOf(url) {
  async function call(path, body, agent = "planner") {
    const response = await fetch(url + path, {
      method: body === undefined ? "GET" : "POST",
      headers: agent ? { authorization: `Bearer ${tokenOf(agent)}` } : {},
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type") === "application/json";
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
  const vote = (authority, motion, choice, more) =>
    call(`/api/v1/motions/${motion.id}/votes`, ballotOf(authority, motion, choice, more), null);
  const propose = (motion, agent) =>
    call("/api/v1/motions", { title: "A test", reason: "It needs it.", ...motion }, agent);

  /** `planner` proposes, and Ben and Cy approve. */
  async function ratify(motion) {
    const { body } = await propose(motion);
    await vote("ben", body);
    const last = await vote("cy", body);
    if (last.body.status !== "ratified") throw new Error(JSON.stringify([body, last.body]));
    return last.body;
  }

  /** Opens a task. `act(action, fields)` sends a step with a new id and the latest state, and gives the decision. */
  async function openTask(task = {}, { agent = "planner", trajectory = `t-${randomHex(6)}` } = {}) {
    let count = 0;
    const run = {
      trajectory,
      state: undefined,
      stepOf: (action, fields = {}) => ({ id: `s${++count}`, agent, trajectory, state: run.state, action, ...fields }),
      async act(action, { as = agent, ...fields } = {}) {
        const { status, body } = await call("/api/v1/actions", run.stepOf(action, fields), as);
        if (status !== 200) throw Object.assign(new Error(body.error.message), { status, code: body.error.code });
        run.state = body.state;
        return body;
      },
    };
    return Object.assign(run, {
      opened: await run.act({ type: "task", goal: "Do the work.", ...task }, { id: "task" }),
    });
  }
  return { url, call, vote, propose, ratify, openTask };
}

/** A server in this process, on a free loopback port. It founds a ledger unless `sections` is null. */
export async function startTestServer(location, sections = {}) {
  if (sections) await (await foundTestLedger(location, sections)).close();
  const server = await startServer({ ...location, host: "127.0.0.1", port: 0 });
  return { ...server, ...clientOf(server.url), ledger: server.runtime.ledger, location };
}
