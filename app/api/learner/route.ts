import { trainLearner } from "@/lib/learning/learner/train.ts";

// The simulation is seeded and reads no ledger, so it runs when the dashboard is built and takes none of the gate's time.
export const dynamic = "force-static";

const SEED = 1;

export function GET(): Response {
  return Response.json({
    seed: SEED,
    success: trainLearner({ seed: SEED, reward: "success" }),
    advantage: trainLearner({ seed: SEED, reward: "advantage" }),
  });
}
