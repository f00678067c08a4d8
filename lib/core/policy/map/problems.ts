import type { ArgumentValue, RuleMap } from "../../records/rule-map.ts";
import type { Verb } from "../../records/scope.ts";
import { DIALECTS } from "../glob/syntax.ts";
import { globProblem } from "../patterns.ts";
import { deadGlobProblem, deadNameProblem } from "../validate/dead-patterns.ts";
import { problemAt, within, type Problem } from "../validate/problem.ts";
import { argumentPath, verbsOf } from "./compile.ts";

const COMPARISONS = ["above", "below", "in", "notIn"] as const;
const ENTRY_FILTERS = ["except", "named", "wholly", "sweeping"] as const;

type PatternCheck = (verb: Verb, pattern: string) => string | undefined;

/** Checks a map and the one under its `with`, or those of a list, placing the problems under each. */
function eachPart(trigger: RuleMap | RuleMap[], check: (map: RuleMap) => Problem[]): Problem[] {
  if (Array.isArray(trigger)) return trigger.flatMap((map, at): Problem[] => within([at], eachPart(map, check)));
  return [...check(trigger), ...(trigger.with ? within(["with"], check(trigger.with)) : [])];
}

/** A pattern of `except` need only make sense for one of the verbs. */
function patternProblems(map: RuleMap, check: PatternCheck): Problem[] {
  const verbs = verbsOf(map);
  const ofExcept = (pattern: string, at: number): Problem[] => {
    const problems = verbs.map((verb: Verb): string | undefined => check(verb, pattern));
    return problemAt(["except", at], !problems.includes(undefined) && problems[0]);
  };
  return [
    ...verbs.flatMap((verb: Verb): Problem[] =>
      (map[verb] ?? []).flatMap((pattern, at): Problem[] => problemAt([verb, at], check(verb, pattern))),
    ),
    ...(map.except ?? []).flatMap(ofExcept),
  ];
}

function argumentProblems(map: RuleMap): Problem[] {
  const { arg, above, below } = map;
  const given = COMPARISONS.filter((name): boolean => map[name] !== undefined);
  if (arg === undefined)
    return given.flatMap((name): Problem[] => problemAt([name], "needs arg, to say which argument"));
  const isEmptyRange = above !== undefined && below !== undefined && above >= below;
  return [
    ...problemAt(["arg"], given.length === 0 && "needs one of above, below, in or notIn"),
    ...problemAt(["arg"], argumentPath(arg).includes("") && "has an empty part; write a name such as order.amount"),
    ...problemAt(
      ["below"],
      isEmptyRange && "no number is both above and below these limits; for either, write a list of two maps",
    ),
  ];
}

function partProblems(map: RuleMap): Problem[] {
  const verbs = verbsOf(map);
  const idle = verbs.length > 0 ? [] : ENTRY_FILTERS.filter((name): boolean => map[name] !== undefined);
  const maySweep = verbs.some((verb: Verb): boolean => DIALECTS[verb] === "path" || verb === "run");
  return [
    ...problemAt([], verbs.length === 0 && map.arg === undefined && "a map needs a verb, such as write or run, or arg"),
    ...idle.flatMap((name): Problem[] => problemAt([name], "needs a verb, such as write or run")),
    ...problemAt(
      ["sweeping"],
      map.sweeping === true && verbs.length > 0 && !maySweep && "needs read, write, delete or run",
    ),
    ...problemAt(["exceptOwn"], map.exceptOwn === true && !map.write && !map.delete && "needs write or delete"),
    ...problemAt(["exceptListed"], map.exceptListed === true && !map.read && "needs read"),
    ...argumentProblems(map),
    ...patternProblems(map, (verb, pattern) => globProblem(DIALECTS[verb], pattern)),
  ];
}

/** Why a map of the right shape cannot be compiled. */
export function mapProblems(trigger: RuleMap | RuleMap[]): Problem[] {
  if (Array.isArray(trigger) && trigger.length === 0) return problemAt([], "must not be empty");
  return eachPart(trigger, partProblems);
}

/** Comparisons that no value meets, or that throw on every value. */
function deadArgumentProblems({ arg = "", above, below, in: among, notIn }: RuleMap): Problem[] {
  const meetsTheRest = (value: ArgumentValue): boolean =>
    ((above ?? below) === undefined ||
      (typeof value === "number" && value > (above ?? -Infinity) && value < (below ?? Infinity))) &&
    (!notIn || (!notIn.includes(value) && notIn.some((other) => typeof other === typeof value)));
  const lacksNumber = (above ?? below) !== undefined && notIn?.every((value) => typeof value !== "number");
  return [
    ...problemAt(["arg"], deadNameProblem(arg)),
    ...problemAt(["arg"], /\[(\d*|\*)\]/.test(arg) && "cannot reach into a list; write this rule in CEL"),
    ...problemAt(
      ["in"],
      among && !among.some(meetsTheRest) && "none of these meets the other comparisons; for either, write two maps",
    ),
    ...problemAt(["notIn"], lacksNumber && "needs numbers, since above and below do"),
  ];
}

function deadMeasureProblem(map: RuleMap): string | false {
  const isOfChanges = map.arg === undefined && (map.write ?? map.delete) !== undefined;
  return map.measured === true && !isOfChanges && "measured changes have only write and delete, and no arg";
}

/** Its patterns and parts that can never fire. */
export function deadInMaps(trigger: RuleMap | RuleMap[]): Problem[] {
  return eachPart(trigger, (map: RuleMap): Problem[] => [
    ...patternProblems(map, deadGlobProblem),
    ...deadArgumentProblems(map),
    ...problemAt(["measured"], deadMeasureProblem(map)),
  ]);
}
