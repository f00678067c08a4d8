// One fixed locale, so that the server and the browser render the same text.
const COUNT = new Intl.NumberFormat("en-US");
const PERCENT = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 1 });

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** `0.125` is `12.5%`. */
export function formatPercent(share: number): string {
  return PERCENT.format(share);
}

/** `1 step`, `1,200 steps`. */
export function plural(count: number, one: string, many: string = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** `9f2c41ab…07de`. A prefix such as `ed25519:` is kept. */
export function shortHash(value: string): string {
  const start = value.slice(0, 16).indexOf(":") + 1;
  return value.length - start <= 14 ? value : `${value.slice(0, start + 8)}…${value.slice(-4)}`;
}
