import type { SideEffects } from "../../core/governance/side-effects.ts";
import { type Change, type Meaning, overall } from "../../authoring/meaning/meaning.ts";
import { nameOfTarget } from "./stop-sentences.ts";

/** No diff shows who returns, who does not, or which stop becomes final, so these sentences come first. */
export function sideEffectChanges({ returned, stillStopped, stillRevoked, finalStops }: SideEffects): Change[] {
  const returns = returned.map((agent): Change => {
    const sentence = stillStopped.includes(agent)
      ? `Agent ${agent} is no longer revoked, but a stop still holds it.`
      : `Agent ${agent}, which was revoked, may act again.`;
    return { path: ["agents", agent], direction: "widens", sentence };
  });
  const remains = stillRevoked.map((agent): Change => {
    const sentence = `Agent ${agent} stays revoked. Only an amendment whose entry for it is {}, proposed after it was revoked, brings it back.`;
    return { path: ["agents", agent], direction: "neutral", sentence };
  });
  const stops = finalStops.map(({ motion, target }): Change => {
    const sentence = `Stop ${motion} has its quorum with this change, and so revokes ${nameOfTarget(target)}.`;
    return { path: ["ratification"], direction: "narrows", sentence };
  });
  return [...returns, ...remains, ...stops];
}

export function withSideEffects(meaning: Meaning, sideEffects: SideEffects | undefined): Meaning {
  const changes = [...(sideEffects ? sideEffectChanges(sideEffects) : []), ...meaning.changes];
  return { direction: overall(changes), changes };
}
