import type { AgentSpan } from "../../../importers/otlp/agent-span.ts";

export interface HeldTrace {
  id: string;
  spans: AgentSpan[];
  files: Set<string>;
  size: number;
}

/** A trace may be spread over several files, children first. So spans are held back while there is room. */
export class HeldTraces {
  readonly #traces = new Map<string, HeldTrace>();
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
  *releaseDownTo(size: number): Generator<HeldTrace> {
    for (const trace of this.#traces.values()) {
      if (this.#size <= size) return;
      this.#traces.delete(trace.id);
      this.#size -= trace.size;
      yield trace;
    }
  }
}
