import { type FileContent, readFileContent } from "../../../importers/read-file.ts";
import { type OnProgress, readSources } from "../../../importers/sources.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { type ErrorCode, HoldfastError, isHoldfastError } from "../../../core/records/errors.ts";
import type { ObservedStep } from "../../../core/records/step.ts";
import { judgeSpans } from "../submit-spans.ts";
import { type Observed, submitObserved } from "../submit-observed.ts";
import { InFlight } from "./in-flight.ts";
import { withoutSubjectInIds } from "./replace-ids.ts";
import type { AgentSpan } from "../../../importers/otlp/agent-span.ts";

export interface ImportCounts {
  /** Trajectories and steps that were not on the ledger before. */
  trajectories: number;
  steps: number;
  /** Files that were broken, or of which something was refused. */
  skipped: number;
}

export interface ImportListener {
  onProgress?: OnProgress;
  onProblem?: (file: string, cause: string) => void;
  /** For what was repaired, or held nothing to judge. */
  onNote?: (file: string, note: string) => void;
}

// In characters of input. Each trajectory counts as at least 1/256 of what may be in flight.
const IN_FLIGHT = 8 * 1024 * 1024;
const LEAST_WEIGHT = IN_FLIGHT / 256;
const BUFFERED_SPANS = 64 * 1024 * 1024;
/** Any other failure is the ledger's, and ends the import. */
const INPUT_ERRORS: ErrorCode[] = ["invalid", "conflict", "forbidden", "too_large"];

/** Judges and records all that the paths hold. A broken file is reported, and the others still load. */
export async function importFiles(
  ledger: Ledger,
  paths: string[],
  listener: ImportListener = {},
): Promise<ImportCounts> {
  const counts = { trajectories: 0, steps: 0 };
  const broken = new Set<string>();
  const inFlight = new InFlight(IN_FLIGHT);
  const buffer = new TraceBuffer();
  let foundAny = false;

  function refuse(file: string, cause: string): void {
    broken.add(file);
    listener.onProblem?.(file, cause);
  }

  function start(
    job: { id: string; files: Iterable<string>; size: number },
    submit: () => Promise<Observed>,
  ): Promise<void> {
    return inFlight.start(job.id, Math.max(job.size, LEAST_WEIGHT), async () => {
      try {
        const { isNewTrajectory, records } = await submit();
        if (isNewTrajectory) counts.trajectories++;
        counts.steps += records.length;
      } catch (error) {
        if (!isHoldfastError(error) || !INPUT_ERRORS.includes(error.code)) throw error;
        for (const file of job.files) refuse(file, `trajectory ${job.id}: ${error.message}`);
      }
    });
  }

  async function importSteps(file: string, given: ObservedStep[], size: number): Promise<void> {
    const steps = await withoutSubjectInIds(ledger, given);
    const id = steps[0]?.trajectory ?? "";
    if (id !== (given[0]?.trajectory ?? ""))
      listener.onNote?.(file, `a trajectory's id held its subject, and is now ${id}`);
    // What a memory read finds depends on the order of trajectories, so one that reads runs alone.
    const reads = steps.some(({ action }) => action.type === "memory.read");
    if (reads) await inFlight.drain();
    await start({ id, files: [file], size }, () => submitObserved(ledger, { source: "import", steps }));
    if (reads) await inFlight.drain();
  }

  async function importTraces(keep: number): Promise<void> {
    for (const trace of buffer.releaseDownTo(keep)) {
      await start(trace, () => judgeSpans(ledger, { trajectory: trace.id, spans: trace.spans }));
    }
  }

  for await (const source of readSources(paths, listener.onProgress)) {
    foundAny = true;
    const content = "problem" in source ? source.problem : contentOrProblem(source.text);
    if (typeof content === "string") refuse(source.name, content);
    else if ("text" in source) {
      for (const note of notesOn(content)) listener.onNote?.(source.name, note);
      const size = Math.ceil(source.text.length / content.trajectories.length);
      for (const steps of content.trajectories) await importSteps(source.name, steps, size);
      buffer.add(source.name, content.spans);
      await importTraces(BUFFERED_SPANS);
    }
  }
  if (!foundAny) throw new HoldfastError("invalid", `There is no file to import in ${paths.join(", ")}.`);
  await importTraces(0);
  await inFlight.drain();
  return { ...counts, skipped: broken.size };
}

function contentOrProblem(text: string): FileContent | string {
  try {
    return readFileContent(text);
  } catch (error) {
    if (isHoldfastError(error)) return error.message;
    throw error;
  }
}

function notesOn({ repairs, trajectories, spans }: FileContent): string[] {
  const notes = repairs.map((repair) => `repaired: ${repair}`);
  const isIdle = trajectories.length === 0 && spans.every(({ kind }) => kind === "other");
  return isIdle ? [...notes, "it has no step, and no span of an agent, model or tool"] : notes;
}

interface BufferedTrace {
  id: string;
  spans: AgentSpan[];
  files: Set<string>;
  size: number;
}

/** A trace may be spread over several files, children first. So spans are held back while there is room. */
class TraceBuffer {
  readonly #traces = new Map<string, BufferedTrace>();
  #size = 0;

  add(file: string, spans: AgentSpan[]): void {
    for (const span of spans) {
      const trace = this.#traces.get(span.trace) ?? { id: span.trace, spans: [], files: new Set<string>(), size: 0 };
      const size = JSON.stringify(span).length;
      trace.spans.push(span);
      trace.files.add(file);
      trace.size += size;
      this.#size += size;
      this.#traces.set(trace.id, trace);
    }
  }

  /** Gives up the oldest traces until at most `size` characters are held. */
  *releaseDownTo(size: number): Generator<BufferedTrace> {
    for (const trace of this.#traces.values()) {
      if (this.#size <= size) return;
      this.#traces.delete(trace.id);
      this.#size -= trace.size;
      yield trace;
    }
  }
}
