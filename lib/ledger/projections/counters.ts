export const PERIODS = { hour: 3_600_000, day: 86_400_000 } as const;
export type Period = keyof typeof PERIODS;

export interface CounterRow {
  period: Period | "ever";
  start: number;
  name: string;
  count: number;
  last_index: number;
  last_time: number;
}

/** A record's index, and its time in milliseconds. */
export interface Moment {
  index: number;
  time: number;
}

/** Periods are those of UTC. */
export function startOf(period: Period, time: number): number {
  return Math.floor(time / PERIODS[period]) * PERIODS[period];
}

export class CounterChanges {
  readonly #ever = new Map<string, CounterRow>();
  readonly #hours = new Map<number, Map<string, CounterRow>>();

  add(name: string, at: Moment, amount = 1): void {
    bump(this.#ever, name, { period: "ever", start: 0, count: amount, last_index: at.index, last_time: at.time });
  }

  /** Also counts for the hour and the day. */
  chart(name: string, at: Moment): void {
    this.add(name, at);
    const start = startOf("hour", at.time);
    let hour = this.#hours.get(start);
    if (!hour) this.#hours.set(start, (hour = new Map()));
    bump(hour, name, { period: "hour", start, count: 1, last_index: at.index, last_time: at.time });
  }

  rows(): CounterRow[] {
    const hours = [...this.#hours.values()].flatMap((hour) => [...hour.values()]);
    const days = new Map<string, CounterRow>();
    for (const hour of hours) {
      const start = startOf("day", hour.start);
      bump(days, `${start} ${hour.name}`, { ...hour, period: "day", start });
    }
    return [...this.#ever.values(), ...hours, ...days.values()];
  }
}

function bump(rows: Map<string, CounterRow>, key: string, added: Omit<CounterRow, "name">): void {
  const row = rows.get(key);
  if (!row) return void rows.set(key, { name: key, ...added });
  row.count += added.count;
  row.last_index = added.last_index;
  row.last_time = added.last_time;
}
