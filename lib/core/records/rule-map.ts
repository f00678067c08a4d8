import type { Scope } from "./scope.ts";

export type ArgumentValue = string | number | boolean;

/** A condition as data. It holds if all of its parts do. */
export interface RuleMap extends Scope {
  /** Entries that lie wholly inside these patterns do not count. */
  except?: string[];
  /** The `write` entries in `effect.creates`, and the `delete` entries in `effect.own`, do not count. */
  exceptOwn?: boolean;
  /** The `read` entries in `effect.listed` do not count. */
  exceptListed?: boolean;
  /** Only entries that themselves name a match count, and not those that merely may hold one. */
  named?: boolean;
  /** Only entries that lie wholly inside the patterns count. */
  wholly?: boolean;
  /** Only the entries that range over the whole project count, or only the others. */
  sweeping?: boolean;
  /** The step is a `changes` step, or is not. */
  measured?: boolean;
  /** A tool's argument. A dotted name reaches into nested arguments. */
  arg?: string;
  above?: number;
  below?: number;
  in?: ArgumentValue[];
  notIn?: ArgumentValue[];
  /** A second map that must hold for the same step. */
  with?: Omit<RuleMap, "with">;
}

/** A rule's `forbid`, `permit` or `when`: CEL, a map, or a list of maps of which any may hold. */
export type Trigger = string | RuleMap | RuleMap[];

export function mapsOf(trigger: Trigger | undefined): RuleMap[] {
  return typeof trigger === "object" ? [trigger].flat() : [];
}

/** A map, and the one under its `with`. */
export function partsOf(map: RuleMap): RuleMap[] {
  return map.with ? [map, map.with] : [map];
}
