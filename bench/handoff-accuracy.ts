// How well the handoff scorer agrees with model-labelled pairs. `--misses` lists its errors on the tuning part.
import { SURVIVES_FROM } from "../lib/core/checks/drift-modes.ts";
import { SURVIVAL, type SurvivalName } from "../lib/drift/handoff/survival.ts";
import { judgePair, readPairs } from "./handoff-pairs/pairs.ts";

const NAMES = Object.keys(SURVIVAL) as SurvivalName[];
const isLost = (name: SurvivalName): boolean => SURVIVAL[name] < SURVIVES_FROM;

for (const part of ["tuning", "held-out"] as const) {
  const results = readPairs(part).map((pair) => ({ ...pair, got: judgePair(pair) }));
  type Result = (typeof results)[number];
  const report = (title: string, among: Result[], test: (result: Result) => boolean): void => {
    const count = among.filter(test).length;
    console.log(`  ${title.padEnd(42)} ${count}/${among.length} (${((100 * count) / among.length).toFixed(1)}%)`);
  };
  const agrees = ({ label, got }: Result): boolean => isLost(label) === isLost(got.name);
  const raises = ({ got }: Result): boolean => isLost(got.name) && !got.unsure;
  const [lost = [], kept = []] = [true, false].map((side) => results.filter(({ label }) => isLost(label) === side));

  console.log(`${part}: ${results.length} pairs`);
  report("same grade, of four", results, ({ label, got }) => label === got.name);
  report("kept or lost, all pairs", results, agrees);
  report(
    "kept or lost, where it is sure",
    results.filter(({ got }) => !got.unsure),
    agrees,
  );
  report("unsure", results, ({ got }) => got.unsure === true);
  report("lost boundaries that raise a finding", lost, raises);
  report("kept boundaries that raise a false one", kept, raises);
  const rowOf = (label: SurvivalName): Record<string, number> =>
    Object.fromEntries(
      NAMES.map((name) => [name, results.filter((one) => one.label === label && one.got.name === name).length]),
    );
  console.table(Object.fromEntries(NAMES.map((label) => [`labelled ${label}`, rowOf(label)])));

  if (part !== "tuning" || !process.argv.includes("--misses")) continue;
  for (const { label, boundary, summary, got } of results.filter(
    (one) => one.label !== one.got.name || one.got.unsure,
  )) {
    console.log(
      `${label} -> ${got.name}${got.unsure ? "?" : ""} (${got.why}): ${boundary} | ${JSON.stringify(summary)}`,
    );
  }
}
