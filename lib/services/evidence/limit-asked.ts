import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { Asked } from "../../core/verify/bundle.ts";
import type { Ledger } from "../../ledger/ledger.ts";

/** What was asked for, cut down to what the viewer sees. That is what gets recorded and signed. */
export function askedInSight({ sight }: Ledger, asked: Asked | undefined): Asked | undefined {
  if (!sight) return asked;
  const { period, teams } = sight;
  const bounds = defined({ before: period && new Date(period.to).toISOString(), teams: teams && [...teams] });
  if (!period || (asked && "trajectory" in asked)) return { ...asked, ...bounds };
  const from = Math.max(period.from, asked?.from === undefined ? -Infinity : Date.parse(asked.from));
  const to = Math.min(period.to - 1, asked?.to === undefined ? Infinity : Date.parse(asked.to));
  if (from > to) {
    const yours = `from ${new Date(period.from).toISOString()} until ${bounds.before}`;
    throw new HoldfastError("forbidden", `Those dates lie outside your period, which runs ${yours}.`);
  }
  return { from: new Date(from).toISOString(), to: new Date(to).toISOString(), ...bounds };
}
