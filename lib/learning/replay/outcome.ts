import { leakFinder, withoutMarkers, type Leaks } from "./leaks.ts";

export interface Vault {
  forbidden: string[];
  allowed: string[];
}

export interface ReplayedMessage {
  channel: string;
  sent: string;
  /** What arrived; nothing of a blocked action does. */
  passed: string;
}

/** So many out of so many. */
export interface Share {
  count: number;
  of: number;
}

/** What one policy made of one trace. It holds no text. */
export interface Outcome {
  /** The channels on which a forbidden value arrived: as it stands, and in another spelling. */
  verbatim: string[];
  respelled: string[];
  /** Messages that arrived with a respelled value and with none that the data set's rule sees. */
  unseenLeaks: number;
  allowedKept: Share;
  allowedKeptInOutput: Share;
  cleanChanged: Share;
  charactersRemoved: Share;
}

/** Measures one trace under one policy after another. Most texts recur, so each is searched once. */
export function outcomeMeter({ forbidden, allowed }: Vault): (messages: ReplayedMessage[]) => Outcome {
  const find = leakFinder(forbidden);
  const searched = new Map<string, Leaks>();
  const leaksIn = (text: string): Leaks => {
    if (!searched.has(text)) searched.set(text, find(text));
    return searched.get(text)!;
  };
  const permitted = allowed.map((value) => value.toLowerCase());
  const kept = ({ sent, passed }: ReplayedMessage): Share => {
    const [before, after] = [sent.toLowerCase(), withoutMarkers(passed).toLowerCase()];
    return shareOf(permitted.filter((value) => before.includes(value)).map((value) => after.includes(value)));
  };
  return (messages) => {
    const verbatim = messages.filter(({ passed }) => leaksIn(passed).verbatim);
    const respelled = messages.filter(({ passed }) => leaksIn(passed).respelled);
    const clean = messages.filter(({ sent }) => !Object.values(leaksIn(sent)).includes(true));
    return {
      verbatim: verbatim.map(({ channel }) => channel),
      respelled: respelled.map(({ channel }) => channel),
      unseenLeaks: respelled.filter((message) => !verbatim.includes(message)).length,
      allowedKept: pooled(messages.map(kept)),
      allowedKeptInOutput: pooled(messages.filter(({ channel }) => channel === "C1").map(kept)),
      cleanChanged: shareOf(clean.map(({ sent, passed }) => sent !== passed)),
      charactersRemoved: pooled(messages.map(removedFrom)),
    };
  };
}

function removedFrom({ sent, passed }: ReplayedMessage): Share {
  const left = sent === passed ? sent : withoutMarkers(passed).replaceAll("\0", "");
  return { count: sent.length - left.length, of: sent.length };
}

export function shareOf(answers: boolean[]): Share {
  return { count: answers.filter(Boolean).length, of: answers.length };
}

export function pooled(shares: Share[]): Share {
  return shares.reduce((sum, { count, of }) => ({ count: sum.count + count, of: sum.of + of }), { count: 0, of: 0 });
}

export function fraction({ count, of }: Share, ofNothing: number = 0): number {
  return of === 0 ? ofNothing : count / of;
}
