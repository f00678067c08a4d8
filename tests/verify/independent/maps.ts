// Rule maps, the slow and obvious way. It leaves budgets, escapes and `**` within a name aside.
const VERBS = ["read", "write", "delete", "run", "fetch", "call", "tell"];
const PATHS = VERBS.slice(0, 3);
const lower = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
const isOpen = (name) => /[*?]/.test(name);

/** Can two sequences stand for the same one? `any` is the item that stands for any run of items. */
function meet([a, ...as], [b, ...bs], any, same) {
  const [left, right] = [a === undefined ? [] : [a, ...as], b === undefined ? [] : [b, ...bs]];
  const next = (one, other) => meet(one, other, any, same);
  if (a === any) return next(as, right) || (b !== undefined && next(left, bs));
  if (b === any) return next(right, left);
  return a === undefined || b === undefined ? a === b : same(a, b) && next(as, bs);
}
const namesMeet = (a, b) => meet([...a], [...b], "*", (x, y) => x === y || x === "?" || y === "?");
const startsAlike = (entry, pattern) => pattern.anywhere || entry.root === pattern.root;
const touches = (entry, pattern) => startsAlike(entry, pattern) && meet(entry.names, pattern.names, "**", namesMeet);

/** What an entry stands for, with each wildcard filled by characters that no pattern names. */
function samples([name, ...rest]) {
  if (name === undefined) return [[]];
  const fill = (text) =>
    text.includes("*") ? ["", "§", "§§"].flatMap((run) => fill(text.replace("*", run))) : [text.replaceAll("?", "§")];
  const heads =
    name === "**"
      ? [[], ["§"], ["§§"], ["§", "§"], ["§", "§", "§"]]
      : fill(name).flatMap((one) => (["", ".", ".."].includes(one) ? [] : [[one]]));
  return heads.flatMap((head) => samples(rest).map((tail) => [...head, ...tail]));
}
const isInside = (entry, patterns) =>
  samples(entry.names).every((names) => patterns.some((pattern) => touches({ ...entry, names }, pattern)));

function parse(verb, written, isBroad, isPattern) {
  if (verb === "run") return { names: [...written.split(" "), ...(isPattern ? ["**"] : [])] };
  if (!PATHS.includes(verb)) return { names: [verb === "fetch" ? lower(written) : written] };
  const text = isBroad ? lower(written) : written;
  const [root] = /^(?:\/|(?=~)|(?:\.\.(?:\/|$))*)/.exec(text);
  const names = text
    .slice(root.length)
    .split("/")
    .filter((name) => name !== "" && name !== ".");
  const anywhere = isBroad && isPattern && text.startsWith("**/") && names.some((name) => name !== "**");
  return { root: text.startsWith("~") ? "~" : root.replace(/\.$/, "./"), names, anywhere };
}

function aims(name, target) {
  if (/^[*?][*?.]*$/.test(name) || /^[*?]+$/.test(target) || !namesMeet(name, target)) return false;
  if (!isOpen(name[0]) && !isOpen(target[0])) return true;
  const bare = target.replaceAll("*", "");
  if (/^\*\.[^.*?]+$/.test(name)) return name === `*${bare}`;
  const endings = name
    .split(".")
    .slice(1)
    .filter((part) => isOpen(part) && !isOpen(part[0]));
  return namesMeet(name, bare) || endings.some((part) => namesMeet(`.${part}`, bare.replace(/\.$/, "")));
}

function isNamed(entry, pattern) {
  const stem = { ...entry, names: [...entry.names] };
  while (stem.names.at(-1) === "**") stem.names.pop();
  const length = [...stem.names, "*"].findIndex(isOpen);
  const folders = pattern.names
    .map((_, count) => ({ ...pattern, names: pattern.names.slice(0, count) }))
    .filter(({ root, names }) => names.at(-1) !== "**" && (root !== "" || names.some((name) => /[^*?]/.test(name))))
    .filter(({ root, names }) => root !== "~" || names.length > 0);
  const isAimed = stem.names.slice(length).some((name) => pattern.names.some((target) => aims(name, target)));
  return (
    touches(entry, pattern) &&
    (isInside(stem, [pattern]) ||
      isInside({ ...stem, names: stem.names.slice(0, length) }, folders) ||
      (isAimed && [pattern, ...folders].some((one) => touches(stem, one))))
  );
}

const isSweeping = ({ root, names }) => root === "" && /^\*+$/.test(names[0]) && names.includes("**");

function counts(map, verb, written, effect, isBroad) {
  const read = (texts = []) => texts.map((text) => parse(verb, text, isBroad, true));
  const [entry, patterns, isPath] = [parse(verb, written, isBroad), read(map[verb]), PATHS.includes(verb)];
  const spared = {
    read: map.exceptListed && effect.listed,
    write: map.exceptOwn && effect.creates,
    delete: map.exceptOwn && effect.own,
  }[verb];
  const changed = [...(effect.write ?? []), ...(effect.delete ?? [])].map((path) => parse("write", path));
  const isSweeper = verb === "run" && changed.some(isSweeping) && (effect.sweepers ?? effect.run).includes(written);
  const sweeps = isPath ? isSweeping(entry) : isSweeper;
  if ((spared || []).includes(written) || (map.sweeping ?? sweeps) !== sweeps || isInside(entry, read(map.except)))
    return false;
  if (map.wholly || (map.named && !isPath)) return isInside(entry, patterns);
  return patterns.some((pattern) => (map.named ? isNamed : touches)(entry, pattern));
}

const [FALSE, THREW, TRUE] = [0, 1, 2];

function argumentAnswer(map, effect) {
  if (map.arg === undefined) return TRUE;
  if (effect.type !== "tool") return FALSE;
  const value = map.arg
    .split(".")
    .reduce((owner, name) => (Array.isArray(owner) ? undefined : owner?.[name]), effect.args);
  const kinds = [map.above, map.below, map.in, map.notIn].filter((one) => one !== undefined);
  if (!kinds.every((given) => [given].flat().some((one) => typeof one === typeof value))) return THREW;
  const fails =
    value <= map.above || value >= map.below || map.in?.includes(value) === false || map.notIn?.includes(value);
  return fails ? FALSE : TRUE;
}

function mapAnswer(map, effect, isBroad) {
  const verbs = VERBS.filter((verb) => map[verb]);
  const isMeasured = effect.type === "changes";
  const isTouched = verbs.some((verb) => effect[verb]?.some((entry) => counts(map, verb, entry, effect, isBroad)));
  if ((map.measured ?? isMeasured) !== isMeasured || (verbs.length > 0 && !isTouched)) return FALSE;
  return Math.min(argumentAnswer(map, effect), map.with ? mapAnswer(map.with, effect, isBroad) : TRUE);
}

/** True, false or "threw". `isBroad` is for `forbid` and `when`. */
export function mapsHold(maps, effect, isBroad) {
  return [false, "threw", true][Math.max(...[maps].flat().map((map) => mapAnswer(map, effect, isBroad)))];
}

export const isSweepingPath = (path) => isSweeping(parse("write", path));

/** The entries that count for one map of a `forbid` or `when`, as `[verb, entry]`. */
export const countedEntries = (map, effect) =>
  VERBS.filter((verb) => map[verb]).flatMap((verb) =>
    (effect[verb] ?? []).filter((entry) => counts(map, verb, entry, effect, true)).map((entry) => [verb, entry]),
  );
