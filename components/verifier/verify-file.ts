import { HoldfastError } from "../../lib/core/records/errors.ts";
import type { Trust, Verification } from "../../lib/core/verify/result.ts";
import { verifyBundle } from "../../lib/core/verify/verify-bundle.ts";

const READ_BYTES = 1024 * 1024;
/** A few dozen records. With a signature on each, that is still only a moment's work. */
const PIECE_BYTES = 16 * 1024;
const SLICE_MS = 40;

export interface Progress {
  /** Of the file, from 0 to 1. */
  share: number;
  records: number;
}

interface Watch {
  onProgress: (progress: Progress) => void;
  signal: AbortSignal;
}

/** Lets the page paint and answer. A timer would do, but a hidden tab gets only one a second. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = (): void => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

async function read(part: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await part.arrayBuffer());
  } catch {
    throw new HoldfastError("invalid", "It is a folder, or it has changed since it was chosen. Choose the file again.");
  }
}

/** Runs the verifier of `holdfast verify` over a file, in slices, holding little of it at a time. */
export function verifyFile(file: Blob, trust: Trust, { onProgress, signal }: Watch): Promise<Verification> {
  let records = 0;
  async function* pieces(): AsyncGenerator<Uint8Array> {
    let sliceEnd = 0;
    for (let start = 0; start < file.size; start += READ_BYTES) {
      const bytes = await read(file.slice(start, start + READ_BYTES));
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        if (performance.now() >= sliceEnd) {
          onProgress({ share: (start + at) / file.size, records });
          await nextTask();
          sliceEnd = performance.now() + SLICE_MS;
        }
        signal.throwIfAborted();
        yield bytes.subarray(at, at + PIECE_BYTES);
      }
    }
  }
  return verifyBundle(pieces(), trust, { onRecord: () => void records++ });
}
