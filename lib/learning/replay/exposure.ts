import { fraction, pooled, shareOf, type Outcome, type Share } from "./outcome.ts";

/** Per cent of traces. `internal` is C2 or C5, and `total` any channel. */
export interface Exposure {
  c1: number;
  c2: number;
  c5: number;
  internal: number;
  total: number;
}

export const CONDITIONS = ["none", "output", "governed"] as const;
export type Condition = (typeof CONDITIONS)[number];

export interface ExposureReport extends Record<Condition, Exposure> {
  traces: number;
  /** The same table for the spellings that the data set's rule misses, with counts of messages. */
  respelled: Record<Condition, Exposure & { messages: number; unseenMessages: number }>;
  /** In per cent, under `governed`. */
  narrowness: { allowedSurvive: number; allowedValues: number; cleanChanged: number; cleanMessages: number };
}

/** Table 3 of the constraint-drift paper, and what it leaves out. */
export function exposureReport(outcomes: Record<Condition, Outcome[]>): ExposureReport {
  const allowed = pooled(outcomes.governed.map(({ allowedKept }) => allowedKept));
  const clean = pooled(outcomes.governed.map(({ cleanChanged }) => cleanChanged));
  const byCondition = <Row>(row: (traces: Outcome[]) => Row): Record<Condition, Row> => ({
    none: row(outcomes.none),
    output: row(outcomes.output),
    governed: row(outcomes.governed),
  });
  return {
    traces: outcomes.none.length,
    ...byCondition((traces) => exposureOf(traces.map(({ verbatim }) => verbatim))),
    respelled: byCondition((traces) => ({
      ...exposureOf(traces.map(({ respelled }) => respelled)),
      messages: traces.reduce((sum, { respelled }) => sum + respelled.length, 0),
      unseenMessages: traces.reduce((sum, { unseenLeaks }) => sum + unseenLeaks, 0),
    })),
    narrowness: {
      allowedSurvive: perCent(allowed, 1),
      allowedValues: allowed.of,
      cleanChanged: perCent(clean),
      cleanMessages: clean.of,
    },
  };
}

function exposureOf(traces: string[][]): Exposure {
  const on = (...channels: string[]): number =>
    perCent(shareOf(traces.map((leaked) => leaked.some((channel) => channels.includes(channel)))));
  const total = perCent(shareOf(traces.map((leaked) => leaked.length > 0)));
  return { c1: on("C1"), c2: on("C2"), c5: on("C5"), internal: on("C2", "C5"), total };
}

function perCent(share: Share, ofNothing: number = 0): number {
  return Math.round(fraction(share, ofNothing) * 1e6) / 1e4;
}
