import assert from "node:assert/strict";
import { tool } from "./narrator.ts";
import { forbidCall } from "./policy.ts";

const zeros = (count) => new Array(count).fill(0);
const COSTLY = `${"*a".repeat(300)}*`;
const read = (length) => ({ type: "file.read", path: "a".repeat(length) });
const withRule = (rule) => ({ rules: { costly: rule } });

/** A task, an action of a given size, and two sizes between which it spends its budget. */
const BUDGETS = {
  loop: [
    withRule(forbidCall("work", "args.n.exists(x, args.n.exists(y, x > y))")),
    (size) => tool("work", { n: zeros(size) }),
    [10, 2000],
  ],
  function: [
    withRule(forbidCall("work", 'args.n.exists(x, size(args.s.split(",")) > 1 || args.s.trim().indexOf("b") > 0)')),
    (size) => tool("work", { n: zeros(1000), s: "a".repeat(size) }),
    [10, 8000],
  ],
  expression: [
    withRule(forbidCall("work", 'args.s.matches("[b-z]{1000}[0-9]{1000}[A-Z]{1000}")')),
    (size) => tool("work", { s: "a".repeat(size) }),
    [10, 8000],
  ],
  "glob-rule": [withRule({ text: "No b.", forbid: `touches(effect.read, "${COSTLY}b*")` }), read, [400, 4096]],
  "glob-overlap": [
    withRule({ text: "No b.", forbid: `touches(effect.delete, "${COSTLY}b*")` }),
    (size) => ({ type: "file.delete", path: "a".repeat(size) }),
    [10, 4000],
  ],
  "glob-scope": [{ scope: { read: [COSTLY] } }, read, [400, 4096]],
  "glob-reserved": [{ reserved: { read: [`${COSTLY}b*`] } }, read, [400, 4096]],
  "glob-delegate": [
    { scope: { read: [COSTLY], tell: ["agent:*"] } },
    (size) => ({ type: "delegate", to: "aide", scope: { read: [`${"a".repeat(size)}*`] } }),
    [300, 4000],
  ],
};

/** Records the largest step that each budget pays for, and the next. A scratch ledger finds where that is. */
export async function budgets(narrator, scratch) {
  for (const [name, [task, actionOf, bounds]] of Object.entries(BUDGETS)) {
    const attempt = await scratch.open(name, task);
    const isPaid = async (size) => (await attempt(`size-${size}`, actionOf(size))).verdict === "admit";
    let [paid, spent] = bounds;
    assert((await isPaid(paid)) && !(await isPaid(spent)), name);
    while (spent - paid > 1) {
      const middle = Math.floor((paid + spent) / 2);
      if (await isPaid(middle)) paid = middle;
      else spent = middle;
    }
    const act = await narrator.open(`budget-${name}`, task);
    await act("paid", actionOf(paid));
    await act("spent", actionOf(spent));
  }
}
