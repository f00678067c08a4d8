import { describe, expect, it } from "vitest";
import { changePerson, detailsOf, lackOf, remediesFor, removePerson } from "../../components/people/drafts.ts";
import { readInvitees } from "../../components/people/invitees.ts";
import { dayAfter, lastDayBefore } from "../../components/people/period.ts";
import { describeChange } from "../../lib/authoring/meaning/meaning.ts";
import { fingerprint } from "../../lib/core/crypto/keys.ts";
import { policyProblems } from "../../lib/core/policy/validate/validate.ts";
import { applyMergePatch } from "../../lib/core/records/merge-patch.ts";
import { ratificationOf } from "../../lib/core/records/policy.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { viewerIn } from "../../lib/server/auth/viewer.ts";
import { chamber, KEYS } from "../governance/chamber.ts";
import { POLICY } from "../support/ledger.ts";

const patched = (policy, patch) => applyMergePatch(structuredClone(policy), patch);
const problemsOf = (policy) => policyProblems(policy, { needsAuthorities: true });
const FOUNDERS = ["ada", "ben", "cy", "dee"];
const founded = (count, ratification) => ({
  ...POLICY,
  authorities: Object.fromEntries(FOUNDERS.slice(0, count).map((id) => [id, { keys: [KEYS[id].publicKey] }])),
  ratification,
});

describe("removing an authority", () => {
  const settings = [2, 3, 4].flatMap((count) =>
    [1, 2, 3, 4].flatMap((quorum) =>
      [1, 2, 3, 4].flatMap((exceptionQuorum) =>
        [false, true].map((selfApproval) => founded(count, { quorum, exceptionQuorum, selfApproval })),
      ),
    ),
  );

  it("passes with each remedy under every valid quorum, and the title names what changes", () => {
    const valid = settings.filter((policy) => problemsOf(policy).length === 0);
    expect(valid.length).toBeGreaterThan(40);
    for (const policy of valid) {
      const remedies = remediesFor(policy, "ada");
      const plain = patched(policy, removePerson(policy, "ada", {}).patch);
      expect(remedies.length > 0, JSON.stringify(policy.ratification)).toBe(problemsOf(plain).length > 0);
      for (const remedy of remedies) {
        const { patch, title } = removePerson(policy, "ada", { remedy });
        const [before, after] = [policy, patched(policy, patch)].map(ratificationOf);
        expect(problemsOf(patched(policy, patch))).toEqual([]);
        expect(title.includes("lower the quorum")).toBe(after.quorum < before.quorum);
        expect(title.includes("lower the exception quorum")).toBe(after.exceptionQuorum < before.exceptionQuorum);
        expect(title.includes("self-approval")).toBe(after.selfApproval !== before.selfApproval);
      }
    }
  });

  it.each([
    ["three founders keep their quorum", founded(3, {}), { quorum: 2, selfApproval: true }],
    ["two founders cannot", founded(2, { selfApproval: true }), { quorum: 1, selfApproval: true }],
  ])("%s", (_, policy, expected) => {
    const house = chamber(policy);
    const { kind, patch } = removePerson(policy, "ada", { owner: "ben", remedy: remediesFor(policy, "ada")[0] });
    house.ratify({ kind, patch }, Object.keys(policy.authorities).slice(-2));
    expect(ratificationOf(house.governance.policy)).toMatchObject(expected);
    expect(house.governance.policy.agents.planner.owner).toBe("ben");
  });

  it("touches only the authorities where it can, which lets the proposer vote", () => {
    expect(removePerson(founded(4, {}), "cy", {}).patch).toEqual({ authorities: { cy: null } });
  });

  it("takes them off each list, and never opens a rule to everybody", () => {
    const asks = (approvers, rest = {}) => ({ ...POLICY.rules.migrations, approvers, ...rest });
    const policy = {
      ...founded(4, {}),
      roles: { ...POLICY.roles, coder: POLICY.roles.lead },
      rules: { alone: asks(["ada"]), shared: asks(["ada", "ben"]), both: asks(["ada", "ben"], { approvals: 2 }) },
      enrolment: { lead: { who: ["ada"] }, coder: { who: ["ada", "vera"] } },
    };
    expect(removePerson(policy, "ada", {})).toBeUndefined();
    const after = patched(policy, removePerson(policy, "ada", { approver: "cy" }).patch);
    expect(problemsOf(after)).toEqual([]);
    expect(Object.values(after.rules).map(({ approvers }) => approvers)).toEqual([["cy"], ["ben"], ["ben", "cy"]]);
    expect(after.enrolment).toEqual({ coder: { who: ["vera"] } });
    expect(after.agents.planner).not.toHaveProperty("owner");
  });
});

describe("changing a person", () => {
  const key = KEYS.spare.publicKey;
  const policy = patched(founded(4, {}), { people: { vera: { until: "2040-01-01T09:00:00Z", keys: [key] } } });
  const change = (id, details) => changePerson(policy, id, { details: { ...detailsOf(policy, id), ...details } });

  it("writes only what differs", () => {
    expect(change("vera", {})).toBeUndefined();
    expect(change("vera", { until: "" }).patch).toEqual({ people: { vera: { until: null } } });
    expect(change("vera", { access: "auditor", teams: "web, pay web" }).patch).toEqual({
      people: { vera: { access: "auditor", teams: ["web", "pay"] } },
    });
  });

  it("asks a new auditor for a period and an end date, and lets an earlier one go without", () => {
    const [vera, ivo] = [detailsOf(policy, "vera"), detailsOf(policy, "ivo")];
    const quarter = { access: "auditor", from: "2026-01-01", to: dayAfter("2026-03-31") };
    expect(lackOf({ ...vera, access: "auditor" }, vera)).toMatch(/needs a period and an end date/);
    expect(lackOf({ ...vera, ...quarter, until: "" }, vera)).toMatch(/needs a period and an end date/);
    expect(lackOf({ ...ivo, from: "2026-01-01" }, ivo)).toMatch(/both ends/);
    expect([lackOf({ ...vera, ...quarter }, vera), lackOf(ivo, ivo)]).toEqual([undefined, undefined]);
    expect(change("ivo", quarter).patch).toEqual({
      people: { ivo: { period: { from: "2026-01-01", to: "2026-04-01" } } },
    });
    expect(lastDayBefore("2026-04-01")).toBe("2026-03-31");
  });

  it("refuses a period that is empty or backwards, and any under semantics 1", () => {
    const withPeriod = (from, to) => patched(POLICY, { people: { ivo: { period: { from, to } } } });
    const paths = (...given) => policyProblems(...given).map(({ path }) => path.join("."));
    expect(paths(withPeriod("2026-01-01", "2026-01-01T00:00:01Z"))).toEqual([]);
    expect(paths(withPeriod("2026-01-01", "2026-01-01T01:00:00+01:00"))).toEqual(["people.ivo.period.to"]);
    expect(paths(withPeriod("2026-02-01", "2026-01-01"))).toEqual(["people.ivo.period.to"]);
    expect(paths(withPeriod("2026-01-01", "2026-02-01"), { semantics: semanticsNumbered(1) })).toEqual([
      "people.ivo.period",
    ]);
  });

  it("moves their keys to and from the authorities", () => {
    const [up, down] = [change("vera", { access: "authority" }), change("cy", { access: "reviewer" })].map(
      ({ patch }) => patched(policy, patch),
    );
    expect([problemsOf(up), up.authorities.vera, up.people.vera]).toEqual([[], { keys: [key] }, undefined]);
    expect([problemsOf(down), down.people.cy]).toEqual([[], { access: "reviewer", keys: [KEYS.cy.publicKey] }]);
    expect(change("noor", { access: "authority" })).toBeUndefined();
  });
});

describe("what a change to people means", () => {
  const meaningOf = (patch, before = POLICY) => describeChange(before, patched(before, patch));
  const textOf = (meaning) => meaning.changes.map(({ sentence }) => sentence).join(" ");

  it.each(["viewer", "reviewer", "approver", "auditor"])("claims for %s what the dashboard allows", (access) => {
    const people = { dana: { access } };
    const [text, { can }] = [textOf(meaningOf({ people })), viewerIn({ people }, "dana", 0)];
    const claims = ["reveal", "settle", "propose", "export"].map((word) => text.includes(word));
    expect(claims).toEqual([can.review, can.review, can.propose, can.export]);
  });

  it.each([
    [{ people: { noor: { access: "auditor" } } }, "both", "can no longer reveal"],
    [{ people: { ivo: { access: "approver" } } }, "both", "can no longer export"],
    [{ people: { noor: { access: "approver" } } }, "widens", "approve exceptions"],
    [{ people: { noor: { until: "2040-01-01" } } }, "narrows", "ends at the start of 2040-01-01"],
    [{ people: { vera: { until: "2041-01-01" } } }, "widens", "instead of"],
    [{ people: { vera: { until: null } } }, "widens", "no longer ends"],
    [{ people: { vera: { teams: ["web"] } } }, "narrows", "sees only their own agents and those of the team web"],
    [
      { people: { ivo: { period: { from: "2026-01-01", to: "2026-04-01" } } } },
      "narrows",
      "ends at the start of 2026-04-01",
    ],
    [{ people: { vera: { keys: [KEYS.spare.publicKey] } } }, "widens", fingerprint(KEYS.spare.publicKey).slice(0, 4)],
    [{ agents: { worker: { team: "web" } } }, "neutral", "belongs to the team web"],
  ])("%j %s", (patch, direction, words) => {
    const meaning = meaningOf(patch, patched(POLICY, { people: { vera: { until: "2040-01-01" } } }));
    expect([meaning.direction, textOf(meaning)]).toEqual([direction, expect.stringContaining(words)]);
  });
});

describe("a pasted list of people", () => {
  it("reads names, rows of a spreadsheet and listed ids", () => {
    expect(
      readInvitees("\ufeffZoë O'Neill\r\n\r\nli\t李明\r\n sam , Sam Roe, Jr.\r\nvera\r\n", ["vera"]).invitees,
    ).toEqual([
      { id: "zoe-oneill", name: "Zoë O'Neill", isListed: false },
      { id: "li", name: "李明", isListed: false },
      { id: "sam", name: "Sam Roe, Jr.", isListed: false },
      { id: "vera", name: "", isListed: true },
    ]);
  });

  it.each([
    ["Vera", "Line 1: The id vera is taken"],
    ["Sam\nsam", "Line 2: The id sam is given twice"],
    ["李明", "Start it with an id"],
    ["sam@example.com", "no e-mail address"],
  ])("refuses %j", (text, problem) => expect(readInvitees(text, ["vera"]).problem).toContain(problem));
});
