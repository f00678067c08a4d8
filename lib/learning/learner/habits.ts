import { MOVES, type Move, type Situation } from "./coding-task.ts";

export interface Choice {
  situation: string;
  move: Move;
  chances: Map<Move, number>;
}

/** A softmax over the open moves of each situation, improved by policy gradient. It starts with no preference. */
export class Habits {
  readonly #preferences = new Map<string, number>();

  choose(done: Situation, open: readonly Move[], draw: number): Choice {
    const situation = MOVES.filter((move) => done.has(move)).join();
    const weights = open.map((move) => Math.exp(this.#preferences.get(`${situation}>${move}`) ?? 0));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const chances = new Map(open.map((move, place) => [move, (weights[place] ?? 0) / total]));
    let left = draw;
    const move = open.find((candidate) => (left -= chances.get(candidate) ?? 0) < 0) ?? "finish";
    return { situation, move, chances };
  }

  /** `curiosity` weighs a pull towards trying every move: the gradient of the choice's entropy. */
  reinforce({ situation, move: chosen, chances }: Choice, amount: number, curiosity: number): void {
    const surprise = (chance: number): number => (chance > 0 ? -Math.log(chance) : 0);
    const entropy = [...chances.values()].reduce((sum, chance) => sum + chance * surprise(chance), 0);
    for (const [move, chance] of chances) {
      const key = `${situation}>${move}`;
      const change = amount * (Number(move === chosen) - chance) + curiosity * chance * (surprise(chance) - entropy);
      this.#preferences.set(key, (this.#preferences.get(key) ?? 0) + change);
    }
  }
}
