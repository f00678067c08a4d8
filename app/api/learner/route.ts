import { trainLearner } from "@/lib/learning/learner/train.ts";
import type { RouteHandler } from "@/lib/server/auth/route.ts";

// The simulation is seeded and reads no ledger, so it runs when the dashboard is built and takes none of the gate's time.
export const dynamic = "force-static";

const SEED = 1;

type Answer = { seed: number } & Record<"success" | "advantage", ReturnType<typeof trainLearner>>;

export const GET: RouteHandler<{ answer: Answer }> = async () =>
  Response.json({
    seed: SEED,
    success: trainLearner({ seed: SEED, reward: "success" }),
    advantage: trainLearner({ seed: SEED, reward: "advantage" }),
  } satisfies Answer);
