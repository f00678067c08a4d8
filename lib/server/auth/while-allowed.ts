import { HoldfastError } from "../../core/records/errors.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { type Viewer, viewerIn } from "./viewer.ts";

const CHECK_EVERY_MS = 1000;

/** A browser may take a download as slowly as it likes. This breaks it off once the viewer's access ends or changes. */
export async function* whileAllowed(
  lines: AsyncIterable<string>,
  ledger: Ledger,
  viewer: Viewer,
): AsyncGenerator<string> {
  const rightsOf = (one: Viewer | undefined): string => JSON.stringify([one?.can, one?.limits]);
  let checked = -Infinity;
  for await (const line of lines) {
    if (Math.abs(ledger.now - checked) >= CHECK_EVERY_MS) {
      const { policy } = (await ledger.lastSoundHead()).governance;
      checked = ledger.now;
      if (rightsOf(viewerIn(policy, viewer.id, checked)) !== rightsOf(viewer)) {
        throw new HoldfastError("forbidden", "The access with which this download began has ended.");
      }
    }
    yield line;
  }
}
