import { setImmediate as nextTurn } from "node:timers/promises";
import type { Undone } from "../../authoring/describe-undone.ts";
import { type Edit, editsBetween, ENTRY_DEPTH, placeOf, policyDigest, withEdits } from "../../authoring/edits.ts";
import type { Governance, PolicyVersion } from "../../core/governance/state.ts";
import { defined, type Json } from "../../core/records/json.ts";
import type { Proposer } from "../../core/records/motion.ts";
import type { Policy } from "../../core/records/policy.ts";

/** What is known of where a copy of the policy came from. */
export interface Lineage {
  /** It was edited from this version. Without it, the version that it is most like stands in. */
  base?: number;
  /** Motions that were proposed from it. */
  proposed?: string[];
  /** The digests of policies that its file has held, as git shows them. */
  held?: string[];
}

/** How one version came from the one before. */
interface Revision {
  version: number;
  motion: string;
  proposer?: Proposer;
  /** The version that its motion was made on. Other additions may have been ratified in between. */
  madeOn: number;
  edits: Edit[];
  digest: string;
}

/** The edits of one place that the copy's author may not have seen. */
interface Trail {
  last: Edit;
  revision: Revision;
  earlierValues: Set<string | undefined>;
  isAllOwn: boolean;
}

const revisions = new WeakMap<PolicyVersion, Revision>();

/** From version 2 on. */
async function revisionsOf({ history, motions }: Governance): Promise<Revision[]> {
  for (const made of history.slice(1)) {
    if (revisions.has(made)) continue;
    const { version, policy, motion = "" } = made;
    const { proposer, version: madeOn = version - 1 } = motions.get(motion)?.record ?? {};
    const edits = editsBetween(history[version - 2]!.policy, policy);
    revisions.set(made, { version, motion, proposer, madeOn, edits, digest: policyDigest(policy) });
    await nextTurn();
  }
  return history.slice(1).map((made) => revisions.get(made)!);
}

/** The revision to the version that differs least from the copy: the earliest of equals, and none for version 1. */
function nearest(all: Revision[], values: Map<string, string | undefined>): Revision | undefined {
  let [distance, least, found]: [number, number, Revision | undefined] = [0, 0, undefined];
  for (const revision of all) {
    for (const { place, before, after } of revision.edits) {
      distance += Number(values.get(place) !== after) - Number(values.get(place) !== before);
    }
    if (distance < least) [least, found] = [distance, revision];
  }
  return found;
}

function isOfWholeEntry({ path, before, after }: Edit): boolean {
  return path.length === ENTRY_DEPTH && (before ?? after) === "{}";
}

/** The edits of a revision that a copy's author may not have seen. */
function unseenBy(
  all: Revision[],
  { base, proposed = [], held = [] }: Lineage,
  { values, isOwn }: { values: Map<string, string | undefined>; isOwn: (revision: Revision) => boolean },
): (revision: Revision) => Edit[] {
  const once = all.findLast(({ digest }) => held.includes(digest))?.version ?? 1;
  const likely = base === undefined ? nearest(all, values) : undefined;
  const ownLatest = all.slice(0, (likely?.version ?? 1) - 1).findLast(isOwn);
  return (revision) => {
    const { version, motion, edits } = revision;
    if (version <= Math.max(base ?? 1, once) || proposed.includes(motion)) return [];
    if (!likely || (version > likely.madeOn && revision !== likely)) return edits;
    // Somebody may have copied a later change by hand, and missed this one.
    return version <= (ownLatest?.madeOn ?? 1) ? [] : edits.filter(isOfWholeEntry);
  };
}

/**
 * What proposing a whole copy would undo by mistake, and the copy with those changes made. A proposer may go on editing
 * their own changes. Taking one back looks just like a stale copy, so that needs the lineage to show that they had it.
 */
export async function findUndone(
  governance: Governance,
  copy: Policy,
  { lineage, isOwn }: { lineage: Lineage; isOwn: (proposer: Proposer | undefined) => boolean },
): Promise<{ undone: Undone[]; caughtUp: Policy }> {
  const all = await revisionsOf(governance);
  const values = new Map(editsBetween({}, copy).map(({ place, after }) => [place, after]));
  const unseenIn = unseenBy(all, lineage, { values, isOwn: ({ proposer }) => isOwn(proposer) });
  const trails = new Map<string, Trail>();
  for (const revision of all) {
    const unseen = new Set(unseenIn(revision));
    for (const edit of revision.edits) {
      const { path, place, before } = edit;
      // A missing entry is caught up with whole.
      const entry = trails.get(placeOf(path.slice(0, ENTRY_DEPTH)));
      const { earlierValues = new Set(), isAllOwn = true } = trails.get(place) ?? ({} as Partial<Trail>);
      if (!unseen.has(edit) && !(entry && !values.has(entry.last.place))) trails.delete(place);
      else {
        const trail = { last: edit, revision, earlierValues: earlierValues.add(before) };
        trails.set(place, { ...trail, isAllOwn: isAllOwn && isOwn(revision.proposer) });
      }
    }
  }

  const isAsItWas = ({ last, earlierValues }: Trail): boolean => earlierValues.has(values.get(last.place));
  function isFurtherEdit(trail: Trail): boolean {
    const { path } = trail.last;
    // Two copies can each add an agent under one name, and differ only in its credentials.
    if (!trail.isAllOwn || ["keys", "tokens"].includes(path[ENTRY_DEPTH] ?? "")) return false;
    const entry = trails.get(placeOf(path.slice(0, ENTRY_DEPTH)));
    return (
      !isAsItWas(trail) ||
      (entry?.revision === trail.revision && entry.last.after === "{}" && values.has(entry.last.place))
    );
  }
  const lost = [...trails.values()].filter(
    (one) => values.get(one.last.place) !== one.last.after && !isFurtherEdit(one),
  );
  const { policy: caughtUp, homeless } = withEdits(
    copy,
    lost.map(({ last }) => last),
  );

  const [places, refused] = [new Set(lost.map(({ last }) => last.place)), new Set(homeless)];
  const isInsideAnother = ({ path, item }: Edit): boolean =>
    path.some((_, at) => (at < path.length - 1 || item !== undefined) && places.has(placeOf(path.slice(0, at + 1))));
  const undone = lost.flatMap((trail): Undone[] => {
    const { last, revision } = trail;
    // The copy has an entry of that name, and it is not the one that was added.
    const isTwin =
      trails.get(placeOf(last.path.slice(0, ENTRY_DEPTH)))?.revision === revision &&
      !isInsideAnother(last) &&
      last.path.length > ENTRY_DEPTH;
    const conflicts = !isAsItWas(trail) || refused.has(last) || isTwin;
    if (isInsideAnother(last) && !conflicts) return [];
    const change = last.after === undefined ? "removed" : last.before === undefined ? "added" : "changed";
    const item = last.item === undefined ? undefined : (JSON.parse(last.item) as Json);
    return [defined({ version: revision.version, motion: revision.motion, path: last.path, item, change, conflicts })];
  });
  return { undone, caughtUp };
}
