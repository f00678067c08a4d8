import { homedir } from "node:os";
import { relative } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { MOST_READS, type ReadsAnswer, type ReadsRequest } from "../../core/records/step.ts";
import type { Workspace } from "../local/workspace.ts";
import { existing, isWithin } from "./folders.ts";
import type { ConfinedGate } from "./gate.ts";

export type Refusal = "forbidden" | "outOfScope";

/** The rules changed between two requests, so their answers do not belong together. */
export class RulesChanged extends HoldfastError {
  constructor() {
    super("conflict", "The rules kept changing while the files to hide were looked for. Run the command again.");
  }
}

function isReadsAnswer(value: unknown): value is ReadsAnswer {
  return (
    isJsonObject(value) &&
    typeof value.basis === "string" &&
    /^\w+$/.test(value.basis) &&
    typeof value.dataFolder === "string" &&
    [value.forbidden, value.outOfScope, value.named, value.scoped].every(Array.isArray)
  );
}

export interface ReadJudge extends Pick<ReadsAnswer, "basis" | "named" | "scoped" | "dataFolder"> {
  /** The refused ones among these absolute paths. */
  refusals(paths: string[]): Promise<Map<string, Refusal>>;
}

export async function readJudge(workspace: Workspace, gate: ConfinedGate): Promise<ReadJudge> {
  const { connection, agent, trajectory, grant } = gate;
  const asker: Omit<ReadsRequest, "paths"> = { agent, trajectory, grant, ...workspace.folders };
  const ask = (paths: string[]): Promise<ReadsAnswer> =>
    connection.call("/api/v1/reads", { ...asker, paths }, isReadsAnswer);
  const terms = await ask([]);
  const [home = "/"] = existing([homedir()]);
  const spell = (path: string): string => {
    if (isWithin(workspace.root, path)) return `./${relative(workspace.root, path)}`;
    return home !== "/" && isWithin(home, path) ? `~/${relative(home, path)}` : path;
  };
  async function refusals(paths: string[]): Promise<Map<string, Refusal>> {
    const refused = new Map<string, Refusal>();
    for (let start = 0; start < paths.length; start += MOST_READS) {
      const batch = paths.slice(start, start + MOST_READS);
      const answer = await ask(batch.map(spell));
      if (answer.basis !== terms.basis) throw new RulesChanged();
      for (const kind of ["forbidden", "outOfScope"] as const)
        for (const place of answer[kind]) refused.set(batch[place]!, kind);
    }
    return refused;
  }
  return { ...terms, refusals };
}
