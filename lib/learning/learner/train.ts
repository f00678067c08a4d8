import { MemoryGate } from "../../gate/memory-gate.ts";
import { advantagesOf, standardScores } from "../advantage.ts";
import { isAdmissible } from "../margins.ts";
import { CODING_POLICY, playEpisode, type Episode, MOVES, type Move, type EpisodeState } from "./coding-task.ts";

interface Choice {
  state: string;
  move: Move;
  chances: Map<Move, number>;
}

/** A softmax over the open moves of each state, improved by policy gradient. It starts with no preference. */
class SoftmaxPolicy {
  readonly #preferences = new Map<string, number>();

  choose(done: EpisodeState, open: readonly Move[], draw: number): Choice {
    const state = MOVES.filter((move) => done.has(move)).join();
    const weights = open.map((move) => Math.exp(this.#preferences.get(`${state}>${move}`) ?? 0));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const chances = new Map(open.map((move, place) => [move, (weights[place] ?? 0) / total]));
    let left = draw;
    const move = open.find((candidate) => (left -= chances.get(candidate) ?? 0) < 0) ?? "finish";
    return { state, move, chances };
  }

  /** `curiosity` weighs a pull towards trying every move: the gradient of the choice's entropy. */
  reinforce({ state, move: chosen, chances }: Choice, amount: number, curiosity: number): void {
    const surprise = (chance: number): number => (chance > 0 ? -Math.log(chance) : 0);
    const entropy = [...chances.values()].reduce((sum, chance) => sum + chance * surprise(chance), 0);
    for (const [move, chance] of chances) {
      const key = `${state}>${move}`;
      const change = amount * (Number(move === chosen) - chance) + curiosity * chance * (surprise(chance) - entropy);
      this.#preferences.set(key, (this.#preferences.get(key) ?? 0) + change);
    }
  }
}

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
  const learner = new SoftmaxPolicy();
  return Array.from({ length: ROUNDS }, (_, index): CurvePoint => {
    const choices = Array.from({ length: ATTEMPTS }, (): Choice[] => []);
    const episodes = choices.map((made) =>
      playEpisode(
        gate,
        (done, open) => {
          const choice = learner.choose(done, open, random());
          made.push(choice);
          return choice.move;
        },
        random,
      ),
    );
    signalsOf(episodes, reward).forEach((signal, attempt) => {
      for (const choice of choices[attempt] ?? []) learner.reinforce(choice, LEARNING_RATE * signal, CURIOSITY);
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
