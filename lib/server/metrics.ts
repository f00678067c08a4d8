import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { equalBytes } from "../core/crypto/encoding.ts";
import { sha256 } from "../core/crypto/hash.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { CommitReport } from "../ledger/write/writer.ts";
import { type ErrorCode, HoldfastError } from "../core/records/errors.ts";
import type { Load } from "./api/admission.ts";
import type { Answer } from "./api/route.ts";

const SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10];

/** One server's own counts. Every label's values are fixed by the code, so no caller can add a series. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #tokenHash: Uint8Array | undefined;
  readonly #decisions = this.#counter("decisions", "Steps recorded.", ["verdict", "enforced", "source"]);
  readonly #commits = this.#counter("commits", "Commits tried, by how they ended.", ["outcome"]);
  readonly #written = this.#counter("records_written", "Records that this server committed.", []);
  readonly #requests = this.#counter("requests", "Answers of the agents' API.", ["route", "status"]);
  readonly #refusals = this.#counter("refusals", "Requests refused, such as event batches.", ["route", "code"]);
  readonly #webhooks = this.#counter("webhook_attempts", "Attempts to send a webhook.", ["form", "outcome"]);
  readonly #expiries = this.#counter("expiries", "Trajectories that retention found due.", ["outcome"]);
  #isRetentionPaused = false;
  readonly #commitSeconds = this.#histogram("commit", "From sending a commit to knowing how it ended.", []);
  readonly #requestSeconds = this.#histogram("request", "From a request's headers to its answer.", ["route"]);

  /** Without a token they are not served. */
  constructor(queue: Load, token: string | undefined) {
    this.#tokenHash = token === undefined ? undefined : sha256(token);
    this.#gauge("queue_requests", "Requests in flight.", () => queue.requests);
    this.#gauge("queue_bytes", "Bytes of the bodies in flight.", () => queue.bytes);
    if (token !== undefined) collectDefaultMetrics({ register: this.#registry });
  }

  /** Gives the function that stops it. */
  follow(ledger: Ledger): () => void {
    this.#gauge("ledger_records", "The ledger's size, as this server last saw it.", () => ledger.head.tree.size);
    this.#gauge("policy_version", "The policy version in force there.", () => ledger.head.governance.version);
    this.#gauge("halted", "1 while the gate admits nothing.", () => Math.min(ledger.halts.length, 1));
    this.#gauge("retention_paused", "1 while a jump of the clock pauses it.", () => Number(this.#isRetentionPaused));
    return ledger.onCommit((report) => this.#noteCommit(report));
  }

  /** `route` is the route's template, never the path that was asked for. */
  noteAnswer(route: string, status: number, seconds: number): void {
    if (!this.#tokenHash) return;
    this.#requests.inc({ route, status });
    this.#requestSeconds.observe({ route }, seconds);
  }

  noteRefusal(route: string, code: ErrorCode): void {
    this.#refusals.inc({ route, code });
  }

  noteWebhook(form: "standard" | "slack", outcome: "delivered" | "failed" | "abandoned"): void {
    this.#webhooks.inc({ form, outcome });
  }

  noteExpiries({ erased, damaged }: { erased: number; damaged: number }): void {
    this.#expiries.inc({ outcome: "erased" }, erased);
    this.#expiries.inc({ outcome: "damaged" }, damaged);
  }

  noteRetentionPause(isPaused: boolean): void {
    this.#isRetentionPaused = isPaused;
  }

  /** It reads no database, so it answers during an outage. */
  async scrape(bearer: string | undefined): Promise<Answer> {
    if (!this.#tokenHash) throw new HoldfastError("not_found", "Metrics are off. Set HOLDFAST_METRICS_TOKEN.");
    if (bearer === undefined || !equalBytes(sha256(bearer), this.#tokenHash)) {
      throw new HoldfastError("unauthenticated", "Send the metrics token as Authorization: Bearer TOKEN.");
    }
    return { status: 200, type: this.#registry.contentType, body: await this.#registry.metrics() };
  }

  #noteCommit({ entries, result, seconds }: CommitReport): void {
    if (!this.#tokenHash) return;
    this.#commits.inc({ outcome: result instanceof Error ? "failed" : result });
    this.#commitSeconds.observe(seconds);
    if (result !== "committed") return;
    this.#written.inc(entries.length);
    // A labelled counter is slow to find, so each is found once for a commit.
    const counts = new Map<string, number>();
    for (const { sealed } of entries) {
      if (sealed.record.kind !== "step") continue;
      const labels = `${sealed.record.verdict} ${sealed.record.enforced} ${sealed.record.source}`;
      counts.set(labels, (counts.get(labels) ?? 0) + 1);
    }
    for (const [labels, count] of counts) this.#decisions.labels(...labels.split(" ")).inc(count);
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `holdfast_${name}_total`, help, labelNames, registers: [this.#registry] });
  }

  #histogram(name: string, help: string, labelNames: string[]): Histogram {
    const registers = [this.#registry];
    return new Histogram({ name: `holdfast_${name}_seconds`, help, labelNames, buckets: SECONDS, registers });
  }

  #gauge(name: string, help: string, read: () => number): void {
    const registers = [this.#registry];
    // A ledger that is opened anew brings its own.
    this.#registry.removeSingleMetric(`holdfast_${name}`);
    const gauge: Gauge = new Gauge({ name: `holdfast_${name}`, help, registers, collect: () => gauge.set(read()) });
  }
}
