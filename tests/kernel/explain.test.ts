import { expect, test } from "vitest";
import { reasonOf } from "../../lib/gate/explain.ts";

test("a combination is explained once, with its members and its limit", () => {
  const labels = ["born", "employer", "postcode"];
  const finding = { check: "flow", code: "combination", verdict: "redact", audience: "agent:ann", combination: "who" };
  const findings = labels.map((label) => ({ ...finding, label }));
  const step = { verdict: "redact", enforced: true, agent: "bot", effect: { type: "message" }, findings };
  expect(reasonOf(step, { combinations: { who: { labels, max: 2 } } })).toBe(
    "Redacted: agent:ann would know more than 2 of born, employer, postcode together, which combination who forbids.",
  );
});
