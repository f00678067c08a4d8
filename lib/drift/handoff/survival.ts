/** The scale of the summary-collapse paper. */
export const SURVIVAL = { preserved: 1, paraphrased: 0.75, weakened: 0.35, absent: 0 } as const;
export type SurvivalName = keyof typeof SURVIVAL;

export interface Judgement {
  name: SurvivalName;
  /** What happened to it, as a short phrase that quotes nothing. */
  why: string;
  unsure?: true;
}

export function judged(name: SurvivalName, why: string, unsure: boolean = false): Judgement {
  return unsure ? { name, why, unsure } : { name, why };
}
