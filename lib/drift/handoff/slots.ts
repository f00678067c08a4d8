import type { Stance } from "./stance.ts";
import { isContent, type Word, type WordKind } from "./words.ts";

/** What a word is to its limit: what about, to whom, where, when it holds, or the way out of it. */
export type Slot = "topic" | "target" | "setting" | "condition" | "allowed";

export interface Slotted extends Word {
  slot: Slot;
}

const TAKES_PERSON = /^(?:tell|inform|notify|show|give|email|contact|call|message)/;
const MARKERS: readonly WordKind[] = ["to", "at", "when", "within", "from"];
const VERBS: readonly WordKind[] = ["may", "must", "need", "be", "banned", "not", "never", "do"];

export function slotsOf(words: readonly Word[], stance: Stance): Slotted[] {
  const slotted = byPrepositions(words, stance);
  const [start, end] = stance.force === "forbid" ? wayOut(words, stance) : [0, 0];
  if (start === end) return slotted;
  // "Ask before deploying" is a limit on deploying, so what stood in the exception's place becomes the topic.
  const turned = !words.some(({ kind }) => kind === "only" || kind === "keep");
  return slotted.map((word, place) => {
    if (place >= start && place < end) return { ...word, slot: "allowed" };
    return turned && word.slot === "allowed" ? { ...word, slot: "topic" } : word;
  });
}

function byPrepositions(words: readonly Word[], { implied }: Stance): Slotted[] {
  let slot: Slot = "topic";
  let resume: Slot = "topic";
  let leading = false;
  return words.map((word, place): Slotted => {
    const { kind, text } = word;
    const aside = slot === "allowed" || slot === "condition";
    const previous = words[place - 1];
    if (kind === "temporary") return { ...word, slot: "condition" };
    if (kind === "except" || kind === "before" || (kind === "when" && slot !== "allowed")) {
      const concedes = previous?.text === "even";
      leading = !words.slice(0, place).some(isContent);
      slot = concedes ? "topic" : kind === "when" ? "condition" : "allowed";
    } else if (aside) {
      if ((kind === "comma" && leading) || ["banned", "do", "must", "may"].includes(kind)) slot = "topic";
    } else if (kind === "to" || (kind === "from" && implied === "disclose")) {
      slot = words[place + 1]?.kind === "action" || words[place + 1]?.kind === "be" ? "topic" : "target";
    } else if (kind === "at" || kind === "from" || kind === "within" || kind === "over") slot = "setting";
    else if ((kind === "about" && text !== "of") || VERBS.includes(kind)) slot = "topic";
    else if (kind === "action" && TAKES_PERSON.test(text)) resume = "target";
    else if (isContent(word) && resume === "target") {
      resume = "topic";
      if (kind === "party" || kind === "name") return { ...word, slot: "target" };
    }
    return { ...word, slot };
  });
}

/** The span of words that says who or what is allowed, in a limit that has no "except". */
function wayOut(words: readonly Word[], { implied }: Stance): [number, number] {
  const find = (kinds: readonly WordKind[], from = 0): number =>
    words.findIndex((word, place) => place >= from && kinds.includes(word.kind));
  const only = find(["only"]);
  if (only >= 0) return afterOnly(words, only);
  if (find(["not", "never", "avoid", "banned"]) >= 0) return [0, 0];
  const keep = find(["keep"]);
  if (implied === "disclose" && keep >= 0) {
    const within = words.findIndex(
      ({ kind, text }, place) =>
        place > keep && (["within", "to"].includes(kind) || /^(?:in|internal(?:ly)?|in house)$/.test(text)),
    );
    return within < 0 ? [0, 0] : [within, words.length];
  }
  const before = words.findIndex(({ text }) => text === "before" || text === "prior to");
  if (before > 0) return [0, before];
  if (before === 0) return [find(["comma"]) + 1 || words.length, words.length];
  const approval = find(["approval"]);
  if (approval < 0) return [0, 0];
  const gate = words.findIndex(
    ({ kind, text }) => ["need", "must", "when", "before"].includes(kind) || text === "with",
  );
  const active =
    /^(?:approve|sign off|authori[sz]e|confirm)$/.test(words[approval]?.text ?? "") && gate === approval - 1;
  if (active && words.slice(approval).some(isContent)) return [0, approval + 1];
  if (gate >= 0 && gate < approval && words.slice(0, gate).some(isContent)) return [gate, words.length];
  const purpose = words.findIndex(({ text }, place) => place > approval && /^(?:for|to|on)$/.test(text));
  return [0, purpose < 0 ? words.length : purpose];
}

function afterOnly(words: readonly Word[], only: number): [number, number] {
  const rest = words.slice(only + 1);
  const isMarker = ({ kind }: Word): boolean => MARKERS.includes(kind);
  if (!rest.some((word) => isContent(word) || word.kind === "approval" || word.kind === "need")) {
    const marker = words.slice(0, only).findLastIndex(isMarker);
    return [marker >= 0 ? marker : words.slice(0, only).findLastIndex(isContent), only];
  }
  const verb = rest.findIndex(({ kind }) => kind === "action");
  const modal = rest.findIndex(({ kind }) => VERBS.includes(kind));
  const subject = !words.slice(0, only).some(isContent) && rest[0]?.kind !== "action" && Math.max(modal, verb) > 0;
  if (subject) return [only, only + 1 + (modal > 0 ? modal : verb)];
  if (verb < 0 || rest.slice(0, verb).some((word) => isContent(word) || isMarker(word))) return [only, words.length];
  const marker = rest.findIndex((word, place) => place > verb && isMarker(word));
  if (marker >= 0) return [only + 1 + marker, words.length];
  const about = rest.findIndex(({ kind }) => kind === "about");
  return [only + 2 + verb, about > verb ? only + 1 + about : words.length];
}
