import { LRUCache } from "lru-cache";
import { WORDS_WITHHELD } from "../../authoring/check-motion.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { erasableCache } from "../../ledger/erasures/erasable-cache.ts";
import { erasureIndexes } from "../../ledger/read/erasures.ts";
import { type UncutTexts, uncutTextsOf } from "../../ledger/tables/texts.ts";
import { UNKNOWN_LABEL } from "./collect-secrets.ts";
import { cutWith } from "./cut-words.ts";
import { valueFinder } from "./find-values.ts";
import { secretsOfEach } from "./load-secrets.ts";
import { maskedText } from "./mask-content.ts";
import { marker } from "./mask-text.ts";

/** Up to here, looking again costs little, and finds a value that a trajectory learnt after the text was written. */
const FEW_TRAJECTORIES = 20;

/** Where a person's words were recorded, and all the trajectories that they are about. */
export interface Written {
  index: number;
  trajectories: readonly string[];
}

/** A note, title, reason or comment, as it may be shown. It reads the same on every page. */
export async function maskedWords(
  { whole: ledger }: Ledger,
  text: string,
  { index, trajectories }: Written,
): Promise<string> {
  if (text === "") return text;
  const uncut = await uncutTextsOf(ledger.store, ledger.database);
  const isCut = index >= uncut.below;
  if (!isCut && (await mayQuoteLostValue(ledger, trajectories, uncut))) return WORDS_WITHHELD;
  if (trajectories.length === 1) return maskedText(ledger, text, [...trajectories]);
  if (trajectories.length <= FEW_TRAJECTORIES) return maskedAgainst(ledger, text, trajectories);
  return isCut ? maskedAgainst(ledger, text, []) : maskedOnce(ledger, text, { index, trajectories });
}

async function maskedAgainst(ledger: Ledger, text: string, trajectories: readonly string[]): Promise<string> {
  const finder = await valueFinder(ledger, { trajectories });
  return finder.isIncomplete ? marker(UNKNOWN_LABEL) : cutWith(finder, text);
}

/** An earlier release erased values without looking at the texts that quote them, and now nothing can find them. */
async function mayQuoteLostValue(ledger: Ledger, trajectories: readonly string[], uncut: UncutTexts): Promise<boolean> {
  const earlier = [...erasureIndexes(ledger.head.governance)].flatMap(([id, index]) => (index < uncut.below ? id : []));
  const unscreened = new Set([...earlier, ...uncut.unscreened]);
  if (unscreened.size === 0) return false;
  // Among a few, one may also have read such a value from memory.
  const suspects =
    trajectories.length <= FEW_TRAJECTORIES ? trajectories : trajectories.filter((id) => unscreened.has(id));
  const all = await secretsOfEach(ledger, suspects);
  return [...all.values()].some(({ forgottenFrom }) => [...forgottenFrom].some((id) => unscreened.has(id)));
}

/** What it keeps holds no value, but an erasure may take the whole note. */
const maskedOf = erasableCache(
  () => new LRUCache<string, string>({ max: 1000, ttl: 600_000 }),
  (cache) => cache.clear(),
);

/** For an uncut note on a large group. */
async function maskedOnce(ledger: Ledger, text: string, { index, trajectories }: Written): Promise<string> {
  const cache = maskedOf(ledger);
  const key = `${index} ${ledger.head.governance.version}`;
  const shown = cache.get(key) ?? (await maskedAgainst(ledger, text, trajectories));
  if (!cache.has(key)) cache.set(key, shown);
  return shown;
}
