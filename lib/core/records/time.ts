// Neighbouring records mostly share one time, so the latest conversion each way is kept.
let read = { time: "", milliseconds: Number.NaN };
let written = read;

/** A record's time in milliseconds since 1970. */
export function millisecondsAt(time: string): number {
  if (time !== read.time) read = { time, milliseconds: Date.parse(time) };
  return read.milliseconds;
}

export function timeAt(milliseconds: number): string {
  if (milliseconds !== written.milliseconds) written = { time: new Date(milliseconds).toISOString(), milliseconds };
  return written.time;
}
