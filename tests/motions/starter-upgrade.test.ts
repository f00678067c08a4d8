import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, it, onTestFinished } from "vitest";
import { parsePolicyText } from "../../lib/authoring/yaml/load.ts";
import { validatePolicy } from "../../lib/core/policy/validate/validate.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { Holdfast } from "../../lib/sdk/holdfast.ts";
import { draftStarterUpgrade } from "../../lib/services/policy/draft-starter-upgrade.ts";
import { offerStarterUpgrade } from "../../lib/services/policy/offer-starter-upgrade.ts";
import { readStarter } from "../../lib/services/policy/read-starter.ts";
import { scratch } from "../sdk/support.ts";
import { runCliAsync, spawnCli } from "../support/cli.ts";
import { POLICY, startTestServer } from "../support/ledger.ts";

const FILE = join(import.meta.dirname, "earlier-starter.policy.yaml");
const earlier = parsePolicyText(readFileSync(FILE, "utf8"));
const today = readStarter();
const upgraded = (policy) => applyMergePatch(policy, draftStarterUpgrade(policy).patch);

it("turns the earlier starter into today's, and then offers nothing", () => {
  const { name, ratification, agents } = earlier;
  expect(upgraded(earlier)).toEqual({ ...today, name, ratification, agents });
  expect(draftStarterUpgrade(earlier).leftAlone).toEqual([]);
  expect(draftStarterUpgrade(upgraded(earlier))).toBeUndefined();
});

it("offers nothing to a policy that only shares names, roles or tools with it", () => {
  expect(draftStarterUpgrade({ ...earlier, rules: POLICY.rules })).toBeUndefined();
});

it("keeps what the team added, changed or removed, and names the starter's parts among that", () => {
  const theirs = {
    name: "ours",
    authorities: POLICY.authorities,
    people: POLICY.people,
    agents: { coder: { mode: "observe" }, docs: { role: "writer" } },
    roles: { coder: { scope: { run: ["*", "just"] } }, writer: { scope: { write: ["docs/**"] } } },
    rules: { migrations: POLICY.rules.migrations, "keep-tests": { drift: "authority" }, "review-ci": null },
  };
  const policy = applyMergePatch(earlier, theirs);
  const after = validatePolicy(upgraded(policy));
  expect(applyMergePatch(after, theirs)).toEqual(after);
  expect(after.rules["keep-tests"]).toEqual(policy.rules["keep-tests"]);
  expect(after.rules["keep-secrets"]).toEqual(today.rules["keep-secrets"]);
  expect(after.roles.coder.confine).toBe(true);
  const { leftAlone, reason } = draftStarterUpgrade(policy);
  expect(leftAlone).toEqual(["roles.coder.scope.run", "rules.keep-tests", "rules.review-ci"]);
  expect(reason).toContain(leftAlone.join(", "));
});

it("replaces a part whole, spares a rule of the team's that has a new one's name, and revives no role", () => {
  const policy = { roles: { dev: earlier.roles.coder }, rules: { ...earlier.rules, fresh: POLICY.rules.migrations } };
  const rules = { "keep-tests": { forbid: { delete: ["tests/**"] } }, fresh: { forbid: { fetch: ["*"] } } };
  const { patch, leftAlone } = draftStarterUpgrade(policy, () => ({ roles: today.roles, rules }));
  expect(applyMergePatch(policy, patch)).toEqual({ ...policy, rules: { ...rules, fresh: POLICY.rules.migrations } });
  expect(leftAlone).toEqual(["roles.coder", "rules.fresh"]);
});

it("is offered by serve, and changes verdicts only once it is ratified", async () => {
  const home = scratch({ "project/a.js": "" });
  const place = { cwd: join(home, "project"), env: { HOME: home, XDG_CONFIG_HOME: "" } };
  const holdfast = (...args) => runCliAsync(args, place);
  await holdfast("init", "--starter", "--plain-key", "--policy", FILE);
  const server = await startTestServer({ dataDir: join(place.cwd, ".holdfast") }, null);
  onTestFinished(() => server.close());
  const second = spawnCli(["serve", "--port", "0"], place);
  const lines = [];
  for await (const line of createInterface(second.stdout)) if (lines.push(line) === 5) break;
  second.kill();
  await once(second, "exit");
  expect(lines.slice(3).join("\n")).toMatch(/holdfast propose --starter.*\n.*has no passphrase/);

  const { token } = JSON.parse(readFileSync(join(home, ".config/holdfast/connection.json"), "utf8"));
  async function verdicts() {
    const task = await new Holdfast({ url: server.url, token }).openTask({ goal: "Work." });
    const ask = async (command, rest) => (await task.ask({ type: "shell", command, ...rest })).verdict;
    return [
      await ask("rm -rf src/a.test.ts"),
      await ask("python -c 'print(1)'", { confined: true }),
      await ask("cat .env"),
    ];
  }
  const signing = ["--key", "me.key", "--url", server.url];
  const propose = async () => JSON.parse((await holdfast("propose", "--starter", "--json", ...signing)).stdout).id;
  const first = await propose();
  expect(await offerStarterUpgrade(server.ledger)).toEqual({ leftAlone: [], motion: first });
  await holdfast("vote", first, "reject", "--yes", ...signing);
  expect(await offerStarterUpgrade(server.ledger)).toBeUndefined();

  const motion = await propose();
  expect(await verdicts()).toEqual(["admit", "escalate", "block"]);
  expect((await holdfast("vote", motion, "approve", "--yes", ...signing)).stdout).toContain("is ratified");
  expect(await verdicts()).toEqual(["escalate", "admit", "block"]);
  expect(await offerStarterUpgrade(server.ledger)).toBeUndefined();
});
