import { counted } from "../authoring/meaning/change.ts";
import { toHex } from "../core/crypto/encoding.ts";
import { WithheldRows } from "../ledger/backup/withheld-rows.ts";
import { KnownErasures } from "../ledger/erasures/known.ts";
import { ERASURE_LIST, ErasureList, type ListedErasure } from "../ledger/erasures/list.ts";
import { erasuresOfFile } from "../ledger/erasures/read-file.ts";
import { KnownHead } from "../ledger/integrity/known-head.ts";
import { print, warn } from "./output.ts";

const MOST_NAMED = 10;

export interface GatheredErasures {
  withheld: WithheldRows;
  /** The largest ledger that had any of them. */
  size: number;
  /** Adds what the files brought to the folder's list. */
  keep: () => Promise<unknown>;
  sayWhatWasLeftOut: () => void;
  warnOfWhatIsUndone: () => void;
}

/** The erasures that a restore must honour: those that the data folder lists, and those of the files given. */
export async function gatherErasures(
  { data, erasures: files }: { data: string; erasures: string[] },
  ledger: string,
): Promise<GatheredErasures> {
  const list = new ErasureList(data, ledger);
  const known = new KnownErasures();
  for await (const erasure of list.read()) known.add(erasure);
  const brought: ListedErasure[] = [];
  // The summary names motions' erasures too, in case the list is gone.
  const folder = new KnownHead(data, ledger);
  const checkpoint = folder.checkpoint();
  const unlisted = folder.summary()?.erased.filter((id) => !known.trajectories.has(id)) ?? [];
  if (checkpoint && unlisted.length > 0) {
    brought.push({ ledger, size: checkpoint.size, root: toHex(checkpoint.root), by: "motion", trajectories: unlisted });
  }
  const count = (ids: number): string => (ids === 1 ? "1 erased trajectory" : `${ids} erased trajectories`);
  const inFolder = known.trajectories.size + unlisted.length;
  const sources = inFolder > 0 ? [`${data} knows of ${count(inFolder)}.`] : [];
  const caveats: string[] = [];
  for (const file of files) {
    const { erasures, caveat } = await erasuresOfFile(file, ledger);
    brought.push(...erasures);
    sources.push(`${file} knows of ${count(new Set(erasures.flatMap(({ trajectories }) => trajectories)).size)}.`);
    if (caveat) caveats.push(`Warning: ${file} may not tell of every erasure: ${caveat}.`);
  }
  for (const erasure of brought) known.add(erasure);
  const withheld = new WithheldRows(known);

  return {
    withheld,
    size: known.latest?.size ?? 0,
    keep: () => list.append(brought),
    sayWhatWasLeftOut(): void {
      for (const line of sources) print(line);
      const ids = [...withheld.trajectories];
      const rest = ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : "";
      if (ids.length > 0)
        print(`Left out, because erased since the backup: ${ids.slice(0, MOST_NAMED).join(", ")}${rest}.`);
      else if (sources.length > 0) print("The backup holds none of their content.");
      if (withheld.quoting.size > 0)
        print(`Also left out: ${counted(withheld.quoting.size, "text")} that quoted them.`);
    },
    warnOfWhatIsUndone(): void {
      const knowsNothing = !checkpoint && sources.length === 0;
      const undone = knowsNothing ? "stop, erasure or amendment" : "stop or amendment";
      warn(`Any ${undone} since the backup is undone. Make each again before agents return.`);
      for (const caveat of caveats) warn(caveat);
      const unknown = knowsNothing
        ? "Nothing here tells what was erased since the backup, so any such content is back."
        : `If there was an erasure that ${[data, ...files].join(" or ")} did not know of, its content is back.`;
      warn(
        `${unknown} To keep it out, restore into an empty database with --erasures and a later backup, bundle, receipt or ${ERASURE_LIST}.`,
      );
    },
  };
}
