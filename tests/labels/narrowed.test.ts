import { expect, it } from "vitest";
import { labelChanges } from "../../lib/authoring/meaning/labels.ts";
import { validatePolicy } from "../../lib/core/policy/validate/validate.ts";
import { semanticsNumbered } from "../../lib/core/records/semantics.ts";
import { gateUnder } from "../kernel/support.ts";

const whole = { patterns: ["k-[a-z]+"], paths: ["**/*.key"] };
const PARTS = [{ samples: ["k-x+"] }, { except: ["public.key"] }, { named: true }];
const policyOf = (label) => ({ labels: { key: label } });
const validating = (label, version) => () =>
  validatePolicy(policyOf(label), { needsAuthorities: false, semantics: semanticsNumbered(version) });

it.each(PARTS)("takes %j from semantics 2, and says that it widens", (part) => {
  expect(validating({ ...whole, ...part }, 2)).not.toThrow();
  expect(validating({ ...whole, ...part }, 1)).toThrow(/needs semantics 2/);
  const changes = labelChanges({ before: policyOf(whole), after: policyOf({ ...whole, ...part }) });
  expect(changes.map(({ direction }) => direction)).toEqual(["widens"]);
});

it.each([
  [{ paths: ["a"], samples: ["x"] }, /needs patterns/],
  [{ patterns: ["a"], named: true }, /needs paths/],
  [{ ...whole, samples: ["("] }, /samples/],
])("refuses %j", (label, message) => expect(validating(label, 2)).toThrow(message));

it.each([
  [{}, "cp -r src lib", "block"],
  [{}, "git diff > fix.patch", "block"],
  [{ named: true }, "cp -r src lib", "admit"],
  [{ named: true }, "cp /etc/app/A.KEY lib", "block"],
  [{ except: ["public.key"] }, "cp public.key lib", "admit"],
  [{ except: ["public.key"] }, "cp *.key lib", "block"],
])("with %j, judges %s: %s", (part, command, verdict) => {
  const scope = { read: ["**", "/**"], write: ["**"], run: ["*"] };
  const { act } = gateUnder(2, { ...policyOf({ ...whole, ...part }), roles: { dev: { scope }, ops: { scope } } });
  act("coder", { type: "task", goal: "Work." });
  expect(act("coder", { type: "shell", command }).verdict).toBe(verdict);
});

it("keeps the policy's samples from loosening a task's label of the same name", () => {
  const { act } = gateUnder(2, policyOf({ ...whole, samples: ["k-x+"] }));
  act("coder", { type: "task", goal: "Work.", labels: { key: { patterns: ["k-xx"] } } });
  const write = (content) => act("coder", { type: "file.write", path: "a", content }).verdict;
  expect(["k-x", "k-xx", "k-xy"].map(write)).toEqual(["admit", "block", "block"]);
});
