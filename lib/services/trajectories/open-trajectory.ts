import type { Ledger } from "../../ledger/ledger.ts";
import { foldChainStart } from "../../ledger/read/fold-chain.ts";
import { type RowPage, rowsOf } from "./list-rows.ts";
import { type Heading, readHeading } from "./read-origin.ts";

/** What the page is sent first. The browser then asks for the rest of the outline, and for the summary. */
export interface Opening extends RowPage, Heading {
  id: string;
}

export async function openTrajectory(ledger: Ledger, id: string): Promise<Opening> {
  const fold = await foldChainStart(ledger, id);
  const [page, heading] = await Promise.all([rowsOf(ledger, fold, 0), readHeading(ledger, fold)]);
  return { ...page, ...heading, id };
}
