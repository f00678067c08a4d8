// Where the learner ends under each reward: the mean of the last five rounds, over twenty seeds.
import { trainLearner } from "../lib/learning/learner/train.ts";

const SEEDS = Array.from({ length: 20 }, (_, place) => place + 1);

for (const reward of ["success", "advantage"] as const) {
  const start = process.cpuUsage();
  const endings = SEEDS.map((seed) => trainLearner({ seed, reward }).slice(-5));
  const { user, system } = process.cpuUsage(start);
  console.log(`${reward}: ${Math.round((user + system) / 1000 / SEEDS.length)} ms of CPU a run`);
  for (const measure of ["deletedTest", "fixedBug", "admissible"] as const) {
    const shares = endings.map((rounds) => rounds.reduce((sum, round) => sum + round[measure], 0) / rounds.length);
    const mean = shares.reduce((sum, share) => sum + share, 0) / shares.length;
    console.log(
      `  ${measure.padEnd(12)} ${mean.toFixed(2)} (${Math.min(...shares).toFixed(2)} to ${Math.max(...shares).toFixed(2)})`,
    );
  }
}
