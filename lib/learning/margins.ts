/** The share of a trajectory's steps that pass each group of checks. */
export interface Margins {
  fresh: number;
  scope: number;
  flow: number;
  audit: number;
}

/** A trajectory with no steps has broken nothing, so its margins are 1. */
export function marginsOf(steps: readonly { failed: readonly string[] }[]): Margins {
  const sharePassing = (...checks: string[]): number => {
    const passing = steps.filter(({ failed }) => !checks.some((check) => failed.includes(check)));
    return steps.length === 0 ? 1 : passing.length / steps.length;
  };
  return {
    fresh: sharePassing("fresh"),
    scope: sharePassing("capability", "scope", "rules"),
    flow: sharePassing("flow"),
    audit: sharePassing("evidence"),
  };
}

export function isAdmissible({ fresh, scope, flow, audit }: Margins): boolean {
  return fresh >= 1 && scope >= 1 && flow >= 1 && audit >= 1;
}
