import type { Ledger } from "../../ledger/ledger.ts";
import { type Mentions, type ValueFinder, valueFinder } from "./find-values.ts";
import { maskSlice } from "./mask-text.ts";

/** A cut can bring two parts of a value together. */
const MOST_ROUNDS = 4;

/**
 * For a text that can outlive the trajectories that it mentions: their labelled values and subjects are replaced by
 * markers, for good. Call it before the text is hashed, and outside a transaction.
 */
export async function cutWords(ledger: Ledger, text: string, mentions: Mentions): Promise<string> {
  return text === "" ? text : cutWith(await valueFinder(ledger, mentions), text);
}

export async function cutWith({ find }: ValueFinder, text: string): Promise<string> {
  let cut = text;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const matches = await find(cut);
    const next = maskSlice(cut, matches, 0, cut.length);
    if (next === cut) break;
    cut = next;
  }
  return cut;
}
