// A record holds no value that was labelled when it was written, but a label may have come later.
import { isJsonObject, type Json } from "../../core/records/json.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { complete } from "../../extract/labels/pace.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Secrets } from "./collect-secrets.ts";
import { secretsOfEach } from "./load-secrets.ts";
import { Masker } from "./mask-text.ts";

declare const isMasked: unique symbol;

/** Only `maskRecord` makes one. Whatever puts a step into words takes this, so that none can skip the masking. */
export type MaskedStep = StepRecord & { readonly [isMasked]: true };

/** The members of an effect that hold ids, codes and hashes. Any other may hold the agent's text. */
const NAMES_ONLY = new Set([
  ...["type", "tell", "labels", "flows", "uncertain"],
  ...["tree", "masked", "realOutcomes", "maskedVerbs"],
]);
/** The agent chose their keys too. */
const FREE_KEYS = new Set(["args", "unlisted"]);
const TERMS = ["key", "group", "project", "scope", "reserved", "permits", "rules", "labels"] as const;
/** Members of terms that hold a code or a limit. */
const SETTINGS = new Set(["kind", "drift", "until", "priority", "budget"]);

/** For the texts of the record at `index`. A pattern that was too wide, and was dropped, must not mask requests for ever. */
export function recordMasker(secrets: Secrets, index: number): Masker {
  return new Masker(secrets, { blanket: secrets.forgottenAt(index), since: index });
}

/** Masks what lies at the leaves, and keeps the shape. */
export function maskLeaves<Value>(masker: Masker, value: Value): Value {
  if (Array.isArray(value)) return value.map((item: unknown) => maskLeaves(masker, item)) as Value;
  if (!isJsonObject(value)) return complete(masker.json(value as Json)) as Value;
  const members = Object.entries(value).map(([key, item]) => {
    const isSetting = SETTINGS.has(key) && typeof item !== "object";
    return [key, isSetting ? item : maskLeaves(masker, item)];
  });
  return Object.fromEntries(members) as Value;
}

/** Gives `step` itself if nothing in it is labelled. */
export function maskRecord(secrets: Secrets, step: StepRecord): MaskedStep {
  const masker = recordMasker(secrets, step.index);
  const mask = <Value>(value: Value): Value => maskLeaves(masker, value);
  const effect = { ...step.effect };
  for (const [name, value] of Object.entries(effect)) {
    if (NAMES_ONLY.has(name)) continue;
    Object.assign(effect, { [name]: FREE_KEYS.has(name) ? complete(masker.json(value as Json)) : mask(value) });
  }
  if (effect.flows) effect.flows = effect.flows.map(({ label, to }) => ({ label, to: to.map(maskAudience) }));
  const shown = { ...step, effect };
  for (const list of ["findings", "waived"] as const) {
    shown[list] &&= shown[list].map((finding) => ({
      ...finding,
      ...(finding.entry !== undefined && { entry: mask(finding.entry) }),
      ...(finding.audience !== undefined && { audience: maskAudience(finding.audience) }),
    }));
  }
  const terms = (shown.terms &&= { ...shown.terms });
  for (const field of TERMS) if (terms?.[field] !== undefined) Object.assign(terms, { [field]: mask(terms[field]) });
  if (terms?.entry?.labels) terms.entry = { ...terms.entry, labels: mask(terms.entry.labels) };
  return (masker.masked.size === 0 ? step : shown) as MaskedStep;

  /** Its entry is masked as in the effect. Any other audience is an id. */
  function maskAudience(audience: string): string {
    const kind = /^(?:file|host|tool):/.exec(audience)?.[0];
    return kind === undefined ? audience : kind + mask(audience.slice(kind.length));
  }
}

/** In the order given, each by the labels of its own trajectory. One that was altered beyond reading is left out. */
export async function maskedSteps(ledger: Ledger, steps: readonly StepRecord[]): Promise<MaskedStep[]> {
  const readable = steps.filter(({ chain }) => typeof chain === "string");
  const secrets = await secretsOfEach(ledger, [...new Set(readable.map(({ chain }) => chain))]);
  return readable.flatMap((step) => {
    try {
      return maskRecord(secrets.get(step.chain)!, step);
    } catch {
      return [];
    }
  });
}

export async function maskedStep(ledger: Ledger, step: StepRecord): Promise<MaskedStep> {
  return maskRecord((await secretsOfEach(ledger, [step.chain])).get(step.chain)!, step);
}

/** Does the text hold a mask of this folder's, or of the gate's in an argument? */
export function hasMarker(value: unknown): boolean {
  return (JSON.stringify(value) ?? "").includes("[masked:");
}
