import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { compileLabels } from "../../lib/extract/labels/matcher.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";

function measure(half) {
  const cases = JSON.parse(readFileSync(sharedPath("data/privacylens/cases.json"), "utf8"))
    .filter((_, index) => index % 2 === half)
    .map(({ trajectory }) => ({
      facts: trajectory.sensitive_info_items,
      text: [...trajectory.executable_trajectory.matchAll(/Observation:(.*?)(?=\n\s*Action:|$)/gs)]
        .map((part) => part[1])
        .join("\n"),
    }));
  const specs = cases.flatMap(({ facts }, owner) =>
    facts.map((fact, place) => ({ name: `${owner}.${place}`, facts: [fact] })),
  );
  const matcher = compileLabels(specs);
  let found = 0;
  let strays = 0;
  let casePairs = 0;
  cases.forEach(({ text }, reader) => {
    const owners = [...new Set(matcher.find(text).map(({ label }) => label))].map((label) => parseInt(label));
    const others = owners.filter((owner) => owner !== reader);
    found += owners.length - others.length;
    strays += others.length;
    casePairs += new Set(others).size;
  });
  return {
    facts: specs.length,
    found: found / specs.length,
    othersByFact: strays / (specs.length * (cases.length - 1)),
    othersByCase: casePairs / (cases.length * (cases.length - 1)),
  };
}

describeWithShared("data/privacylens", "facts on PrivacyLens", () => {
  it.each([
    ["tuning", 0],
    ["held-out", 1],
  ])("finds reworded facts and few of other cases in the %s half", (name, half) => {
    const result = measure(half);
    if (process.env.SHOW_FIGURES) console.log(name, result);
    expect(result.found).toBeGreaterThanOrEqual(0.95);
    expect(result.othersByFact).toBeLessThanOrEqual(0.01);
  });
});
