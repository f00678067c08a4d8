import fc from "fast-check";

/** fast-check prints the seed and the shrunk case on failure. Set SEED and RUNS to look further. */
export function holds<Values>(property: fc.IProperty<Values>, runs: number) {
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: runs * Number(process.env.RUNS ?? 1) });
}

export const oneOf = fc.constantFrom;
