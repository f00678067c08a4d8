import { z } from "zod";
import type { RuleMap, Trigger } from "../rule-map.ts";
import { VERBS } from "../scope.ts";
import { LIMITS, listOf, textUpTo } from "./parts.ts";
import { patternSchema } from "./scope.ts";

const MOST_MAPS = 32;

const patterns = listOf(patternSchema).min(1).optional();
const flag = z.boolean().optional();
const values = listOf(z.union([z.string().max(LIMITS.pattern), z.number(), z.boolean()]))
  .min(1)
  .optional();

const partsSchema = z.strictObject({
  read: patterns.describe("Paths. A pattern that starts with **/ also matches outside the project."),
  write: patterns.describe("Paths."),
  delete: patterns.describe("Paths."),
  run: patterns.describe("Programs, each with a subcommand if wanted."),
  fetch: patterns.describe("Hosts."),
  call: patterns.describe("Tool names."),
  tell: patterns.describe("user, agent:NAME, agent:*, memory or log."),
  except: listOf(patternSchema).optional().describe("Entries that lie wholly inside these patterns do not count."),
  exceptOwn: flag.describe("Creating a file, and deleting what this trajectory created, do not count."),
  exceptListed: flag.describe("A file that is only listed, and not opened, does not count as read."),
  named: flag.describe("Only entries that themselves name a match count: tests/** does, dist/** does not."),
  wholly: flag.describe("Only entries that lie wholly inside the patterns count."),
  sweeping: flag.describe("If true, only entries that range over the whole project count. If false, only others."),
  measured: flag.describe("Whether the step is the measured changes of a confined command."),
  arg: textUpTo(LIMITS.name).optional().describe("A tool's argument. A dotted name reaches into nested arguments."),
  above: z.number().optional().describe("The argument is a number above this."),
  below: z.number().optional().describe("The argument is a number below this."),
  in: values.describe("The argument is one of these."),
  notIn: values.describe("The argument is none of these."),
});

/** For editors. `mapProblems` checks the same, with better words. */
const NEEDED_PARTS = {
  anyOf: [...VERBS, "arg"].map((name) => ({ required: [name] })),
  dependentRequired: { above: ["arg"], below: ["arg"], in: ["arg"], notIn: ["arg"] },
};

const secondMap = partsSchema.meta({ description: "A second map that must hold for the same step.", ...NEEDED_PARTS });

export const ruleMapSchema = z
  .strictObject(
    { ...partsSchema.shape, with: secondMap.optional() },
    { error: ({ code }) => (code === "invalid_type" ? "must be a map, such as { write: [src/**] }" : undefined) },
  )
  .meta({
    description: "A condition as data. It holds if all of its parts do.",
    ...NEEDED_PARTS,
  }) satisfies z.ZodType<RuleMap>;

export const triggerSchema = z.union(
  [textUpTo(LIMITS.expression), ruleMapSchema, listOf(ruleMapSchema, MOST_MAPS).min(1)],
  "must be a map, a list of maps, or CEL",
) satisfies z.ZodType<Trigger>;
