// An escalation's grounds and its phrase.
import { countedEntries, isSweepingPath, mapsHold } from "./maps.ts";

const VERBS = ["read", "write", "delete", "run", "fetch", "call", "tell"];
const sorted = (texts) => [...new Set(texts)].sort();
const entriesOf = (effect, verbs = VERBS) => verbs.flatMap((verb) => (effect[verb] ?? []).map((one) => [verb, one]));
const holding = (trigger, effect) =>
  [trigger]
    .flat()
    .filter((map) => mapsHold(map, effect, true) === true)
    .flatMap((map) => [map, map.with ?? []].flat());

/** `holdsOn` evaluates a condition in CEL on an effect. */
export function behindRule(trigger, effect, holdsOn) {
  if (typeof trigger !== "string") {
    const parts = holding(trigger, effect);
    const limitOf = ({ arg, above, below }) => ({
      arg,
      is: (above === undefined) === (below === undefined) ? "exactly" : below === undefined ? "at most" : "at least",
      value: arg.split(".").reduce((owner, name) => owner[name], effect.args),
    });
    const limits = parts.filter(({ arg }) => arg).map(limitOf);
    const isMasked = effect.labels && limits.some(({ value }) => typeof value === "string");
    const found = parts.flatMap((map) => [
      ...entriesOf(effect, map.arg ? ["call"] : []),
      ...countedEntries(map, effect),
    ]);
    return { entries: isMasked ? [] : found, limits };
  }
  const code = trigger.replace(/"[^"]*"|'[^']*'/g, "");
  if (effect.args && /\bargs\b/.test(code)) return { entries: [] };
  const all = entriesOf(effect);
  if (all.length > 100 || /(?<!\.)\b(agent|role|depth|project)\b/.test(code)) return { entries: all };
  const holdsWith = (kept) => {
    const lists = VERBS.map((verb) => [verb, kept.filter(([of]) => of === verb).map(([, entry]) => entry)]);
    return holdsOn({ ...effect, ...Object.fromEntries(lists) });
  };
  const enough = all.filter((entry) => holdsWith([entry]));
  return { entries: enough.length > 0 && !holdsWith(all.filter((one) => !enough.includes(one))) ? enough : all };
}

function phraseOf(asked, effect) {
  const doubts = asked.flatMap(({ doubts = [] }) => doubts);
  if (effect.maskedVerbs || effect.realOutcomes || effect.realFindings || effect.unlisted) return undefined;
  if (doubts.some((doubt) => ["inline_code", "environment", "eval", "redefinition"].includes(doubt))) return undefined;
  if (asked.some(({ entries }) => entries.length === 0)) return undefined;
  const parts = asked.flatMap(({ entries }) => entries);
  if (parts.some(([verb, entry]) => ["write", "delete"].includes(verb) && isSweepingPath(entry))) {
    const sweepers = entriesOf({ ...effect, run: effect.sweepers ?? effect.run }, ["run", "call"]);
    if (sweepers.length === 0) return undefined;
    parts.push(...sweepers);
  }
  const quote = (word) => (/^[\w./*@:+=~-]+$/.test(word) ? word : JSON.stringify(word));
  const spell = ([verb, entry]) =>
    [verb, ...(verb === "run" ? entry.split(" ").filter((word) => word[0] !== "-") : [entry]).map(quote)].join(" ");
  const outside = effect.uncertain?.includes("outside_confinement") ? ", outside confinement" : "";
  const phrase = sorted(parts.map(spell)).join(", ") + outside;
  return phrase.length > 200 ? undefined : phrase;
}

/** `asked` has one item for each finding that escalates, in order. */
export function requestOf(asked, effect, task) {
  const similar = phraseOf(asked, effect);
  const grounds = asked.map(({ entries, doubts = [], limits = [], ...ground }) => {
    if (similar === undefined) return ground;
    const about = sorted([...entries.map((one) => one.join(" ")), ...doubts.map((doubt) => `doubt ${doubt}`)]);
    return { ...ground, about, limits: limits.length > 0 ? limits : undefined };
  });
  const isOfTask = grounds.some(({ code, ofTask }) => ofTask || code === "reserved");
  return { grounds, similar, project: similar === undefined || isOfTask ? undefined : task?.project };
}
