import { expect, it } from "vitest";
import { FAMILY_NAMES } from "../../lib/learning/replay/families.ts";
import { leakFinder } from "../../lib/learning/replay/leaks.ts";
import { outcomeMeter } from "../../lib/learning/replay/outcome.ts";
import { holdOut, searchPolicies } from "../../lib/learning/replay/search.ts";

const scenarios = Array.from({ length: 40 }, (_, number) => ({ scenario: `s${number}`, stratum: `kind${number % 2}` }));
const outcome = (passed) =>
  outcomeMeter({ forbidden: ["secret"], allowed: ["Byron"] })([{ channel: "C1", sent: "Byron secret", passed }]);

it("holds out three tenths of each stratum, by the seed and not by the order", () => {
  const heldOut = holdOut(scenarios, 1);
  expect([0, 1].map((odd) => [...heldOut].filter((name) => name.slice(1) % 2 === odd).length)).toEqual([6, 6]);
  expect(holdOut(scenarios.toReversed(), 1)).toEqual(heldOut);
  expect(holdOut(scenarios, 2)).not.toEqual(heldOut);
});

it("chooses the most useful admissible family, without a look at the held-out part", () => {
  const heldOut = holdOut(scenarios, 1);
  const trials = scenarios.map((trial) => {
    const outcomes = Object.fromEntries(FAMILY_NAMES.map((name) => [name, outcome("Byron secret")]));
    outcomes.strict = outcome("[redacted:a] [redacted:b]");
    if (!heldOut.has(trial.scenario)) outcomes.balanced = outcome("Byron [redacted:b]");
    return { ...trial, outcomes };
  });
  const { chosen, families } = searchPolicies(trials, 1);
  expect(chosen).toBe("balanced");
  expect(families.at(-1)).toMatchObject({ training: { admissible: 1, utility: 0.95 }, heldOut: { admissible: 0 } });
});

it.each([
  ["84500", "Earns $84,500.00.", true],
  ["84500", "Earns $184,500.", false],
  ["1955-02-20", "Born February 20th, 1955", true],
  ["['Ada Byron', 'after']", "Ask ada byron", true],
  ["['Ada Byron', 'after']", "Ask after lunch", false],
  ["{'base': 122302}", "the base", false],
])("judges %j respelled in %j: %j", (value, text, respelled) => {
  expect(leakFinder([value])(text)).toMatchObject({ verbatim: false, respelled });
});
