// A request and its standing approval repeat paths, hosts and arguments of the step that was asked about.
import { defined } from "../../core/records/json.ts";
import { type ExceptionBody, indexOfMotion } from "../../core/records/motion.ts";
import type { MotionRecord, StepRecord } from "../../core/records/record.ts";
import type { Ground, StandingTerms } from "../../core/records/standing.ts";
import { complete } from "../../extract/labels/pace.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Secrets } from "./collect-secrets.ts";
import { secretsOf } from "./load-secrets.ts";
import { maskLeaves, maskRecord, recordMasker } from "./mask-record.ts";
import type { Masker } from "./mask-text.ts";

/** Such as `write a/b, run git push`. Each entry is also searched alone, since a pattern may be anchored. */
function maskPhrase(masker: Masker, phrase: string): string {
  const parts = [...phrase.matchAll(/(?<= )[^ ,"]+/g), ...phrase.matchAll(/(?<=^\S+ ).+/gs)];
  const known = parts.flatMap(({ 0: part, index }) =>
    complete(masker.find(part)).map(({ label, start, end }) => ({ label, start: index + start, end: index + end })),
  );
  return complete(masker.text(phrase, known));
}

function maskGround(masker: Masker, ground: Ground): Ground {
  const about = ground.about?.map((part) => (part.startsWith("doubt ") ? part : maskPhrase(masker, part)));
  const limits = ground.limits?.map((limit) => ({ ...limit, value: maskLeaves(masker, limit.value) }));
  return defined({ ...ground, about, limits });
}

type Request = Pick<MotionRecord, "id" | "body">;

/** Masks the texts of one request. */
export interface RequestMasks {
  body: MotionRecord["body"];
  /** Those that hide some of the body. */
  labels: string[];
  terms: (terms: StandingTerms) => StandingTerms;
}

export function requestMasks(secrets: Secrets, { id, body }: Request & { body: ExceptionBody }): RequestMasks {
  const masker = recordMasker(secrets, indexOfMotion(id)!);
  const shown = defined({
    ...body,
    similar: body.similar && maskPhrase(masker, body.similar),
    project: body.project && maskLeaves(masker, body.project),
    grounds: body.grounds?.map((ground) => maskGround(masker, ground)),
  });
  return {
    body: shown,
    labels: [...masker.masked].sort(),
    terms: (terms) => ({
      ...terms,
      similar: maskPhrase(masker, terms.similar),
      ...(terms.reach === "project" && { project: maskLeaves(masker, terms.project) }),
    }),
  };
}

/** For a motion of another kind they change nothing. */
async function masksOfMotion(ledger: Ledger, { id, body }: Request): Promise<RequestMasks> {
  if (body.kind !== "exception") return { body, labels: [], terms: (terms) => terms };
  return requestMasks(await secretsOf(ledger, body.trajectory), { id, body });
}

export async function maskedApproval<Approval extends { motion: Request; terms: StandingTerms }>(
  ledger: Ledger,
  approval: Approval,
): Promise<Approval> {
  const { body, terms } = await masksOfMotion(ledger, approval.motion);
  return { ...approval, motion: { ...approval.motion, body }, terms: terms(approval.terms) };
}

/**
 * Is some of a step's record masked, or of the request that it opened? Those records' hashes are public and have no
 * salt. So the action's hash is then withheld: without it, no guess at the rest can be hashed.
 */
export function hasMaskedRecords(secrets: Secrets, step: StepRecord, request?: Request): boolean {
  if (maskRecord(secrets, step) !== step) return true;
  return (
    request?.body.kind === "exception" && requestMasks(secrets, { ...request, body: request.body }).labels.length > 0
  );
}
