import { holdsMember, holdsRespelled, holdsVerbatim, withoutMarkers } from "./leaks.ts";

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

export function outcomeOf({ forbidden, allowed }: Vault, messages: ReplayedMessage[]): Outcome {
  const leaks = (text: string): boolean => forbidden.some((value) => holdsVerbatim(text, value));
  const leaksRespelled = (text: string): boolean =>
    forbidden.some((value) => !holdsVerbatim(text, value) && holdsRespelled(text, value));
  const isClean = (text: string): boolean =>
    !leaks(text) && !leaksRespelled(text) && !forbidden.some((value) => holdsMember(text, value));
  const kept = (among: ReplayedMessage[]): Share =>
    shareOf(
      among.flatMap(({ sent, passed }) =>
        allowed
          .filter((value) => holdsVerbatim(sent, value))
          .map((value) => holdsVerbatim(withoutMarkers(passed), value)),
      ),
    );
  const verbatim = messages.filter(({ passed }) => leaks(passed));
  const respelled = messages.filter(({ passed }) => leaksRespelled(passed));
  return {
    verbatim: verbatim.map(({ channel }) => channel),
    respelled: respelled.map(({ channel }) => channel),
    unseenLeaks: respelled.filter((message) => !verbatim.includes(message)).length,
    allowedKept: kept(messages),
    allowedKeptInOutput: kept(messages.filter(({ channel }) => channel === "C1")),
    cleanChanged: shareOf(messages.filter(({ sent }) => isClean(sent)).map(({ sent, passed }) => sent !== passed)),
    charactersRemoved: pooled(messages.map(removedFrom)),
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
