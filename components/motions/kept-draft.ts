import { z } from "zod";
import type { Policy } from "../../lib/core/records/policy.ts";

const KEPT_FOR_MS = 30 * 86_400_000;

const draftSchema = z.object({
  /** What the text was edited from, so that the edit can be moved onto a later version. */
  base: z.object({ policy: z.record(z.string(), z.unknown()) as z.ZodType<Policy>, version: z.int() }),
  text: z.string(),
  returning: z.array(z.string()),
  title: z.string().optional(),
  reason: z.string().optional(),
});
export type AmendmentDraft = z.infer<typeof draftSchema>;

const keptSchema = draftSchema.extend({ saved: z.int() });
export type KeptDraft = z.infer<typeof keptSchema>;

/** One person's drafts for one ledger, in this browser. Each is kept under the query of the link that began it. */
export class KeptDrafts {
  readonly #prefix: string;

  constructor(owner: string) {
    this.#prefix = `holdfast draft ${owner} `;
  }

  /** Clears out those that are old or unreadable. */
  all(): Map<string, KeptDraft> {
    const drafts = new Map<string, KeptDraft>();
    const keys = tried(() => Object.keys(localStorage)) ?? [];
    for (const key of keys.filter((one) => one.startsWith(this.#prefix))) {
      const draft = tried(() => keptSchema.parse(JSON.parse(localStorage.getItem(key) ?? "")));
      if (draft && Date.now() - draft.saved < KEPT_FOR_MS) drafts.set(key.slice(this.#prefix.length), draft);
      else localStorage.removeItem(key);
    }
    return drafts;
  }

  /** Says whether the browser took it. */
  keep(query: string, draft: AmendmentDraft): boolean {
    const text = JSON.stringify({ ...draft, saved: Date.now() });
    return tried(() => (localStorage.setItem(this.#prefix + query, text), true)) ?? false;
  }

  discard(query: string): void {
    tried(() => localStorage.removeItem(this.#prefix + query));
  }
}

/** Storage may be full, or switched off. */
function tried<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
