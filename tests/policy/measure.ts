// Prints what evaluating rules costs, in processor time: npx tsx tests/policy/measure.ts
import { overlaps } from "../../lib/core/policy/glob/glob.ts";
import { compileRules } from "../../lib/core/policy/rules.ts";
import type { Effect } from "../../lib/core/records/effect.ts";

function microseconds(rounds: number, run: (round: number) => unknown): string {
  const start = process.cpuUsage();
  for (let round = 0; round < rounds; round++) run(round);
  const { user, system } = process.cpuUsage(start);
  return ((user + system) / rounds).toFixed(2);
}

const step = (effect: Effect) => ({ agent: "bot", role: "dev", depth: 0, now: 0, cited: [], effect });
const shapes = [
  'touches(effect.call, "toolN") && args.amount > 5',
  'touches(effect.write, "dN/**")',
  'touches(effect.fetch, "*.hN.com")',
];
const steps = [
  step({ type: "tool", call: ["tool3"], args: { amount: 9 } }),
  step({ type: "file.write", write: ["d4/src/a.py"] }),
  step({ type: "http", fetch: ["docs.python.org"] }),
];
for (const count of [10, 100, 1000]) {
  const forbid = (at: number) => shapes[at % 3]!.replace("N", String(at));
  const rules = compileRules(
    Object.fromEntries(Array.from({ length: count }, (_, at) => [`r${at}`, { forbid: forbid(at) }])),
  );
  const evaluate = (round: number) => rules.evaluate(steps[round % 3]!);
  microseconds(200_000, evaluate);
  console.log(`${count} rules: ${microseconds(500_000, evaluate)} µs a step`);
}
console.log(
  `a new path against src/**: ${microseconds(200_000, (round) => overlaps("read", `src/a/${round}.py`, "src/**"))} µs`,
);
console.log(
  `a path against **/*.py: ${microseconds(200_000, () => overlaps("read", "src/auth/login.py", "**/*.py"))} µs`,
);
const costly = compileRules({ costly: { forbid: "args.items.exists(a, args.items.exists(b, a + b < 0))" } });
const long = step({ type: "tool", args: { items: Array<number>(100_000).fill(1) } });
console.log(`a rule that spends its budget: ${microseconds(5, () => costly.evaluate(long))} µs`);
const [name, pattern] = ["a".repeat(20_000), `${"*a".repeat(500)}b*`];
console.log(`a pattern that spends its budget: ${microseconds(5, () => overlaps("call", name, pattern))} µs`);
