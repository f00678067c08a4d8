import type { Match } from "../../extract/labels/spans.ts";
import { compileLabels } from "../../extract/labels/matcher.ts";
import { flatten } from "../../extract/labels/leaves.ts";
import type { MotionText } from "../../core/records/motion.ts";
import type { StepPayload, TextPayload } from "../../core/records/payload.ts";
import type { MotionRecord } from "../../core/records/record.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { readPayloads } from "../../ledger/read/parse.ts";
import { commentKey } from "../../ledger/read/store.ts";
import { inSlices } from "../../ledger/slices.ts";
import { readersOf, textsAfter, textsOutliving } from "../../ledger/tables/texts.ts";
import { mentionedBy } from "../motions/read-words.ts";
import { type Found, valueFinder } from "./find-values.ts";
import { isShortSubject, subjectFinder } from "../../extract/subject.ts";
import { secretsOfEach } from "./load-secrets.ts";

const AT_ONCE = 200;
const ALL_AT_ONCE = 1000;

/**
 * The texts that would outlive an erasure of these trajectories, and still quote one of their values or subjects. They
 * cannot be cut, since their records hash them, so the erasure destroys them. Most were written before texts were cut.
 */
export async function textsQuoting({ whole: ledger }: Ledger, trajectories: readonly string[]): Promise<number[]> {
  if (trajectories.length === 0) return [];
  const readers = await readersOf(ledger.database, trajectories);
  const indexes = [
    ...(await textsOutliving(ledger.database, { erased: trajectories, others: readers })),
    ...(await motionTextsOn(ledger, new Set([...trajectories, ...readers]))),
  ];
  if (indexes.length === 0) return [];
  const { find } = await valueFinder(ledger, { trajectories });
  const quoting = new Set<number>();
  const doubtful = new Map<number, string[]>();
  for (let from = 0; from < indexes.length; from += AT_ONCE) {
    for (const [index, { text }] of await readPayloads<TextPayload>(ledger, indexes.slice(from, from + AT_ONCE))) {
      const words = wordsIn(text);
      const found: Found[] = await find(words);
      const quote = ({ start, end }: Match): string => words.slice(start, end);
      if (found.some(({ isByPattern }) => !isByPattern)) quoting.add(index);
      else if (found.length > 0) doubtful.set(index, found.map(quote));
    }
  }
  return [...quoting, ...(await heldIn(ledger, trajectories, doubtful))];
}

function wordsIn(text: MotionText | string): string {
  return typeof text === "string" ? text : `${text.title}\n${text.reason}`;
}

/**
 * For a subject's erasure: every text that names the subject of these trajectories, whatever it is about. A reference as
 * short as `42`, or one inside a longer word, may well be somebody else's.
 */
export async function textsNamingSubject(
  { whole: ledger }: Ledger,
  trajectories: readonly string[],
): Promise<number[]> {
  const references = new Set(
    [...(await secretsOfEach(ledger, trajectories)).values()].flatMap(({ subjects }) => [...subjects]),
  );
  const finders = [...references].filter((one) => !isShortSubject(one)).map((one) => subjectFinder(one));
  const names = (words: string): boolean =>
    finders
      .flatMap((find) => find(words))
      .some(({ start, end }) => !/[\p{L}\p{N}]/u.test(`${words[start - 1] ?? ""}${words[end] ?? ""}`));
  const naming: number[] = [];
  for (let after = -1; finders.length > 0;) {
    const page = await textsAfter(ledger.database, after, ALL_AT_ONCE);
    for (const [index, { text }] of await readPayloads<TextPayload>(ledger, page)) {
      if (names(wordsIn(text))) naming.push(index);
    }
    if (page.length < ALL_AT_ONCE) break;
    after = page.at(-1)!;
  }
  return naming;
}

/** A pattern also matches other people's values. Those texts are kept whose matches the content does not hold. */
async function heldIn(
  ledger: Ledger,
  trajectories: readonly string[],
  quotes: Map<number, string[]>,
): Promise<number[]> {
  const held = new Set<number>();
  const matcher = compileLabels([...quotes].map(([index, values]) => ({ name: String(index), values })));
  for (const chain of quotes.size > 0 ? trajectories : []) {
    const indexes = (await ledger.store.rows({ chain, kinds: ["step"] })).map(({ index }) => index);
    for (let from = 0; from < indexes.length; from += AT_ONCE) {
      for (const { action } of (
        await readPayloads<StepPayload>(ledger, indexes.slice(from, from + AT_ONCE))
      ).values()) {
        for (const { label } of await inSlices(matcher.scan(flatten(action)))) held.add(Number(label));
      }
    }
  }
  return [...held];
}

/** What each motion cites. That never changes, and retention asks with every batch. */
const citations = new WeakMap<MotionRecord, MotionText["cites"]>();

/** The words and comments of the motions that name or cite one of the trajectories. */
async function motionTextsOn(ledger: Ledger, trajectories: ReadonlySet<string>): Promise<number[]> {
  const records = [...ledger.head.governance.motions.values()].map(({ record }) => record);
  const unread = records.filter((record) => !citations.has(record));
  for (let from = 0; from < unread.length; from += AT_ONCE) {
    const some = unread.slice(from, from + AT_ONCE);
    const payloads = await readPayloads<TextPayload<MotionText>>(
      ledger,
      some.map(({ index }) => index),
    );
    for (const record of some) citations.set(record, payloads.get(record.index)?.text.cites);
  }
  const indexes: number[] = [];
  for (const record of records) {
    const mentioned = await mentionedBy(ledger, record.body, { cites: citations.get(record) });
    if (!mentioned.some((id) => trajectories.has(id))) continue;
    const comments = await ledger.store.rows({ key: commentKey(record.id) });
    indexes.push(record.index, ...comments.map(({ index }) => index));
  }
  return indexes;
}
