export const PSEUDONYM_PATTERN = /^[0-9a-f]{32}$/;
/** What a record holds where its subject stood: 15 digits of the pseudonym, and one that says how it was spelled. */
export const MASKED_SUBJECT = /subject~[0-9a-f]{16}/g;
export const ID_PATTERN = /^[A-Za-z0-9][A-Za-z0-9._:@-]{0,127}$/;
export const DURATION_PATTERN = /^[0-9]{1,6}[smhd]$/;

/** `90s`, `30m`, `2h` or `7d`. */
export type Duration = string;

const UNIT_MILLISECONDS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

export function durationToMilliseconds(duration: Duration): number {
  return Number(duration.slice(0, -1)) * (UNIT_MILLISECONDS[duration.slice(-1)] ?? Number.NaN);
}

/** `holdfast doctor` asks to read this file. None exists: it would lie beside the agent's token, which no agent may read. */
export const DOCTORS_FILE = "doctor-probe";
