import { expect, it } from "vitest";
import { stopTargetIn } from "../../components/agents/stop-target.ts";
import * as changes from "../../components/authority/changes.ts";
import { plotPoints } from "../../components/learning/plot-points.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { validatePolicy } from "../../lib/core/policy/validate/validate.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { POLICY } from "../support/ledger.ts";

const pem = generatePrivateKeyPem();
const key = signerFromPem(pem).publicKey;
const after = (...all) =>
  validatePolicy(
    all.reduce((policy, { patch }) => applyMergePatch(policy, patch), POLICY),
    { needsAuthorities: true },
  );

it("adds an agent with only the fields that were set", () => {
  const tokenHash = `sha256:${"a".repeat(64)}`;
  const agent = {
    id: "constructor",
    role: "lead",
    owner: "",
    opensTasks: false,
    observe: true,
    tokenHash,
    publicKey: key,
  };
  expect(after(changes.addAgent(agent)).agents.constructor).toEqual({
    role: "lead",
    mode: "observe",
    tokens: [tokenHash],
    keys: [key],
  });
});

it("adds and removes one key, and keeps the others", () => {
  const { keys } = POLICY.authorities.ada;
  expect(after(changes.addKey({ section: "authorities", id: "ada", keys }, key)).authorities.ada.keys).toEqual([
    ...keys,
    key,
  ]);
  expect(
    after(changes.removeKey({ section: "authorities", id: "ada", keys: [...keys, key] }, keys[0])).authorities.ada.keys,
  ).toEqual([key]);
  expect(
    after(changes.removeKey({ section: "agents", id: "worker", keys: [key] }, key)).agents.worker,
  ).not.toHaveProperty("keys");
});

it("reads a key out of keygen's line, and lets no secret through", () => {
  expect(changes.readKey(`  keys: ["${key}"]\r\n`)).toEqual({ key });
  for (const pasted of [`${pem}\n${key}`, `holdfast_${"0".repeat(64)} ${key}`, `${key} ${key}`, "ssh-rsa AAAA"]) {
    expect(changes.readKey(pasted)).toEqual({ problem: expect.any(String) });
  }
});

it("refuses an id that is taken or malformed", () => {
  expect(["ada", "a b", "__proto__", "dee"].map((id) => Boolean(changes.idProblem(id, ["ada"])))).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

it("never reads a broken link as a wider stop", () => {
  const target = (query) => stopTargetIn(new URLSearchParams(query));
  expect(target("stop=grant&trajectory=t1&grant=g1")).toEqual({ trajectory: "t1", grant: "g1" });
  expect(["stop=grant&trajectory=t1&agent=a", "stop=agent&agent=a b", "stop="].map(target)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

it("plots equal rollouts apart, and a near miss outside the admissible band", () => {
  const rollout = (scope) => ({ margins: { fresh: 1, scope, flow: 1, audit: 1 }, admissible: scope === 1, utility: 1 });
  const [first, second, nearMiss] = plotPoints([rollout(1), rollout(1), rollout(0.999)]).map(({ x }) => x);
  expect(second - first).toBeGreaterThan(0.04);
  expect(first - nearMiss).toBeGreaterThan(0.1);
});
