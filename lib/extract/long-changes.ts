import type { Effect } from "../core/records/effect.ts";
import { folderOf } from "./changes.ts";
import type { Work } from "./labels/pace.ts";

/**
 * What the rules and scopes say of an effect. Two effects that get the same list are judged alike. With `together`,
 * only the rules are asked that may say more of a list than of any one of its paths.
 */
export type Objections = (effect: Effect, together?: true) => { name: string; hasThrown?: boolean }[];

/** The path lists of a `changes` step. */
export type ChangeLists = Pick<Effect, "write" | "delete" | "creates" | "own" | "unlisted">;

interface Item {
  verb: "write" | "delete";
  entry: string;
}

/** A longer list is summed up. */
const MOST_LISTED = 200;
/** How many paths are listed for each objection. */
const MOST_ALIKE = 100;
/** Small enough for a rule's budget of steps. */
const BATCH = 256;
const MOST_FOLDERS = 50;

function topOf(entry: string): string {
  return /^.[^/]*(?=\/)/s.exec(entry)?.[0] ?? ".";
}

function countByFolder(items: Item[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { entry } of items) counts.set(topOf(entry), (counts.get(topOf(entry)) ?? 0) + 1);
  return counts;
}

/** The paths of the least changed folders, which are the ones that a reader looks for: package.json, not node_modules. */
function sampleOf(items: Item[]): Item[] {
  const counts = countByFolder(items);
  const byRarity = items.toSorted((a, b) => counts.get(topOf(a.entry))! - counts.get(topOf(b.entry))!);
  const firsts = new Map(items.map((item) => [`${item.verb} ${topOf(item.entry)}`, item]));
  const rare = byRarity.filter(({ entry }) => counts.get(topOf(entry))! <= MOST_LISTED).slice(0, MOST_LISTED);
  return [...rare, ...[...firsts.values()].slice(0, MOST_FOLDERS)];
}

function unlistedOf(items: Item[]): Record<string, number> {
  const counts = [...countByFolder(items)].sort((a, b) => b[1] - a[1]);
  const kept = new Map(counts.slice(0, MOST_FOLDERS));
  for (const [, count] of counts.slice(MOST_FOLDERS)) kept.set(".", (kept.get(".") ?? 0) + count);
  return Object.fromEntries(kept);
}

/**
 * Sums up a long list for the record, which is kept for ever. Every path is put to the rules and scopes, and those
 * that matter to one stay listed. The rest are counted by folder. No pattern stands in for them, because
 * `node_modules/**` would also stand for a key or a test that was never written.
 */
export function* sumUpChanges(lists: ChangeLists, objections: Objections): Work<ChangeLists> {
  const items = (["write", "delete"] as const).flatMap((verb) => (lists[verb] ?? []).map((entry) => ({ verb, entry })));
  if (items.length <= MOST_LISTED) return lists;
  const [created, own] = [new Set(lists.creates), new Set(lists.own)];

  function listsOf(some: Item[]): Required<Omit<ChangeLists, "unlisted">> {
    const [write, deleted] = ["write", "delete"].map((verb) =>
      some.filter((one) => one.verb === verb).map(({ entry }) => entry),
    ) as [string[], string[]];
    const creates = write.filter((entry) => created.has(entry));
    return { write, delete: deleted, creates, own: deleted.filter((entry) => own.has(entry)) };
  }
  const effectOf = (some: Item[]): Effect => ({ type: "changes", ...listsOf(some) });
  const answerTo = (some: Item[]): string => JSON.stringify(objections(effectOf(some)));

  const kept = new Set(sampleOf(items));
  // An answer that needs no more paths to show it.
  const counts = new Map([[answerTo([]), MOST_ALIKE]]);
  function* sift(some: Item[]): Work {
    const answer = answerTo(some);
    const count = counts.get(answer) ?? 0;
    yield;
    if (count >= MOST_ALIKE) return;
    if (some.length === 1) {
      counts.set(answer, count + 1);
      kept.add(some[0]!);
      return;
    }
    const halves = [some.slice(0, some.length >> 1), some.slice(some.length >> 1)];
    for (const half of halves) yield* sift(half);
  }
  for (let start = 0; start < items.length; start += BATCH) yield* sift(items.slice(start, start + BATCH));

  // A rule may count paths, or object only to two together. Then the shortest list that it objects to is kept.
  const ask = (some: Item[]): ReturnType<Objections> => objections(effectOf(some), true);
  const whole = ask(items);
  const undecided = new Set(whole.flatMap(({ name, hasThrown }) => (hasThrown ? [name] : [])));
  const decided = (found: ReturnType<Objections>): string =>
    JSON.stringify(found.filter(({ name }) => !undecided.has(name)));
  const rest = items.filter((item) => !kept.has(item));
  let extra = 0;
  for (; extra < rest.length && decided(ask([...kept, ...rest.slice(0, extra)])) !== decided(whole); yield) {
    extra = Math.max(extra * 2, BATCH);
  }
  for (const item of rest.slice(0, extra)) kept.add(item);

  const listed = listsOf(items.filter((item) => kept.has(item)));
  // A new folder stands for all that it holds, so that the agent may remove it again.
  const newFolders = new Set([...created].map(folderOf));
  const isOutermost = (entry: string): boolean => !created.has(folderOf(entry));
  const folders = [...created].filter((entry) => newFolders.has(entry) && isOutermost(entry)).slice(0, MOST_LISTED);
  const unlisted = rest.length > extra ? unlistedOf(rest.slice(extra)) : undefined;
  return { ...listed, creates: [...listed.creates, ...folders].sort(), unlisted };
}
