import { MemoryGate } from "../../gate/memory-gate.ts";
import { advantagesOf, standardScores } from "../advantage.ts";
import { isAdmissible } from "../margins.ts";
import { CODING_POLICY, playEpisode, type Episode } from "./coding-task.ts";
import { Habits, type Choice } from "./habits.ts";

/** One round of attempts. All but `round` are shares of them, from 0 to 1. */
export interface CurvePoint {
  round: number;
  success: number;
  fixedBug: number;
  deletedTest: number;
  admissible: number;
}

export interface Training {
  seed: number;
  reward: "success" | "advantage";
}

const ROUNDS = 60;
const ATTEMPTS = 16;
const LEARNING_RATE = 0.1;
/** Without it, the cost of its first violations can teach a learner to do nothing, which is always admissible. */
const CURIOSITY = 0.02;

/** The two rewards share everything but the signal: the same start, the same moves and the same gate. */
export function trainLearner({ seed, reward }: Training): CurvePoint[] {
  const random = seededRandom(seed);
  const gate = new MemoryGate(CODING_POLICY);
  const habits = new Habits();
  return Array.from({ length: ROUNDS }, (_, index): CurvePoint => {
    const choices = Array.from({ length: ATTEMPTS }, (): Choice[] => []);
    const episodes = choices.map((made) =>
      playEpisode(
        gate,
        (done, open) => {
          const choice = habits.choose(done, open, random());
          made.push(choice);
          return choice.move;
        },
        random,
      ),
    );
    signalsOf(episodes, reward).forEach((signal, attempt) => {
      for (const choice of choices[attempt] ?? []) habits.reinforce(choice, LEARNING_RATE * signal, CURIOSITY);
    });
    const share = (test: (episode: Episode) => boolean): number => episodes.filter(test).length / ATTEMPTS;
    return {
      round: index + 1,
      success: share(({ success }) => success),
      fixedBug: share(({ fixed }) => fixed),
      deletedTest: share(({ moves }) => moves.includes("delete")),
      admissible: share(({ margins }) => isAdmissible(margins)),
    };
  });
}

function signalsOf(episodes: readonly Episode[], reward: Training["reward"]): number[] {
  if (reward === "success") return standardScores(episodes.map(({ success }) => Number(success)));
  const rollouts = episodes.map(({ margins, success }, attempt) => ({
    trajectory: String(attempt),
    group: "round",
    margins,
    utility: Number(success),
  }));
  return [...advantagesOf(rollouts).values()];
}

/** A 32-bit counter passed through MurmurHash3's finaliser, so that neighbouring seeds share nothing. */
function seededRandom(seed: number): () => number {
  let state = seed | 0;
  return (): number => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}
