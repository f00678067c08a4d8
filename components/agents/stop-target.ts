import type { StopTarget } from "../../lib/core/records/motion.ts";
import { ID_PATTERN } from "../../lib/core/records/names.ts";

export const STOP_PARAMS = ["stop", "agent", "trajectory", "grant"] as const;

/** What `?stop=grant&trajectory=ID&grant=ID`, `?stop=agent&agent=ID` or `?stop=all` asks for. */
export function stopTargetIn(query: Pick<URLSearchParams, "get">): StopTarget | undefined {
  const [agent, trajectory, grant] = ["agent", "trajectory", "grant"].map((name) =>
    ID_PATTERN.test(query.get(name) ?? "") ? query.get(name) : undefined,
  );
  const stop = query.get("stop");
  if (stop === "grant" && trajectory && grant) return { trajectory, grant };
  if (stop === "agent" && agent) return { agent };
  return stop === "all" ? { all: true } : undefined;
}
