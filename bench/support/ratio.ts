/** The value below which `share` (0 to 1) of the samples lie. */
export function percentile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(share * sorted.length) - 1)] ?? NaN;
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each contender's median time in milliseconds. They alternate, after a warm-up, so noise falls on all alike. */
export async function sideBySide<Name extends string>(
  contenders: Record<Name, () => unknown>,
  rounds: number = 5,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => unknown>(contenders).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (const { work } of entries) await work();
  for (let round = 0; round < rounds; round++) {
    for (const { work, times } of round % 2 ? entries.toReversed() : entries) times.push(await milliseconds(work));
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, percentile(times, 0.5)])) as Record<Name, number>;
}

interface Comparison {
  ours: number;
  baseline: number;
  unit: string;
  /** Targets for `ours / baseline`. */
  atLeast?: number;
  atMost?: number;
}

/** Prints one line. A missed target makes the benchmark exit with status 1. */
export function reportRatio(what: string, { ours, baseline, unit, atLeast, atMost }: Comparison): void {
  const ratio = ours / baseline;
  const met = ratio >= (atLeast ?? 0) && ratio <= (atMost ?? Infinity);
  const figure = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });
  const target = [atLeast !== undefined && `at least ${atLeast}×`, atMost !== undefined && `at most ${atMost}×`];
  const verdict = target.some(Boolean) ? ` (${target.filter(Boolean).join(", ")}: ${met ? "met" : "MISSED"})` : "";
  console.log(`${what}: ${figure(ours)} against ${figure(baseline)} ${unit}, ${figure(ratio)}×${verdict}`);
  if (!met) process.exitCode = 1;
}
