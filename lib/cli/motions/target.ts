import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import type { RevocationTarget } from "../../core/records/motion.ts";
import { targetSchema } from "../../gate/schemas/motion.ts";

export interface TargetOptions {
  agent?: string;
  trajectory?: string;
  grant?: string;
  all?: true;
  /** Only `propose` takes one. */
  rule?: string;
}

export function withTargetOptions(command: Command): Command {
  return command
    .option("--agent <id>", "an agent, and all that it has delegated")
    .option("--trajectory <id>", "the trajectory of --grant")
    .option("--grant <id>", "a grant, by the step that made it, and all below it")
    .option("--all", "every agent and every grant");
}

export function targetOf({ agent, trajectory, grant, all, rule }: TargetOptions): RevocationTarget {
  const target = targetSchema.safeParse(defined({ agent, trajectory, grant, all, rule }));
  if (target.success) return target.data;
  throw new HoldfastError(
    "invalid",
    "Name one target, by valid ids: --agent ID, or --trajectory ID --grant ID, or --all.",
  );
}
