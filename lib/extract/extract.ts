import { sha256Hex } from "../core/crypto/hash.ts";
import { DIALECTS } from "../core/policy/glob/syntax.ts";
import type { NamedCommands } from "../core/policy/named-commands.ts";
import type { Effect, Flow } from "../core/records/effect.ts";
import type { Policy } from "../core/records/policy.ts";
import { VERBS, type Verb } from "../core/records/scope.ts";
import type { StepRecord } from "../core/records/record.ts";
import type { Action } from "../core/records/step.ts";
import type { TrajectoryLabels } from "./trajectory-labels.ts";
import type { LabelMatcher } from "./labels/matcher.ts";
import type { Work } from "./labels/pace.ts";
import type { SourceIndex } from "./labels/source-index.ts";
import type { Match } from "./labels/spans.ts";
import { copiesAmong } from "./copies.ts";
import { type ChangeLists, type Objections, sumUpChanges } from "./long-changes.ts";
import { maskEntry } from "./mask.ts";
import { ownEntries } from "./own-files.ts";
import { patchedText } from "./patch.ts";
import type { TouchedResources } from "./resources.ts";
import { recordedProof } from "./recorded-proof.ts";
import { touchedResources } from "./touched-resources.ts";
import { textOf } from "./texts.ts";

/** Programs that only search or show. A labelled value in their arguments goes nowhere. */
const LOOKERS = new Set("cat cd cut egrep fgrep find grep head ls rg sort stat tail test uniq wc".split(" "));

export interface ExtractContext {
  policy: Policy;
  labels: TrajectoryLabels;
  sources?: SourceIndex;
  runPatterns: () => string[];
  commands: () => NamedCommands;
  /** Labels that the action holds by where it came from: a result's files, or a memory entry's. */
  carried: string[];
  /** The trajectory's own. */
  salt: string;
  /** The trajectory's steps so far, in order. */
  earlier: Iterable<StepRecord>;
  /** The effects among them that let a label reach a file. */
  labelWriters: readonly Effect[];
  /** For a `changes` step, whose long lists are summed up. */
  objections?: Objections;
}

export interface Extraction {
  effect: Effect;
  /** The effect before labelled values were masked, if any was. */
  unmasked?: Effect;
  /** Where labels sit in `textOf(action)`, or for a command in its words after that. */
  matches: Match[];
}

/** Turns an action into an effect. It holds the heuristics, and may improve from release to release. */
export function* extract(action: Action, context: ExtractContext): Work<Extraction> {
  const { policy, labels, sources, runPatterns, commands, carried, earlier } = context;
  const reach = touchedResources(action, { tools: policy.tools, rules: policy.rules, runPatterns, commands });
  const matcher = labels.matcher(policy);
  const hasLabels = !matcher.isEmpty || sources !== undefined;
  const patched = hasLabels ? patchedText(action) : undefined;
  const text = hasLabels
    ? [textOf(action), ...(reach.respelled ?? []), ...(patched ? [patched] : [])].join("\n\n")
    : "";
  const matches = text === "" ? [] : yield* matcher.scan(text, sources);

  // Paths and hosts are masked by a file's secrets, but not by its runs: a source file names other files.
  const secrets = sources?.secrets.mayMatch() ? sources.secrets : undefined;
  const masker = { isEmpty: matcher.isEmpty && !secrets, find: (one: string): Match[] => matcher.find(one, secrets) };
  // A masked path is a pattern, which would stand for other people's files too.
  const isPlain = (entry: string): boolean => masker.isEmpty || maskEntry(entry, masker) === entry;
  const made = reach.creates?.filter(isPlain) ?? [];
  const tree = made.length > 0 || reach.delete?.length ? treeName(reach, context.salt) : undefined;
  const mine = reach.delete?.length
    ? ownEntries({ delete: reach.delete, creates: made, tree }, earlier).filter(isPlain)
    : [];
  const all = { write: reach.write, delete: reach.delete, creates: made, own: mine };
  const {
    creates = [],
    own = [],
    unlisted,
    ...listedPaths
  }: ChangeLists = context.objections ? yield* sumUpChanges(all, context.objections) : all;
  Object.assign(reach, listedPaths);

  const effect: Effect = { type: action.type };
  let unmasked: Effect | undefined;
  for (const verb of VERBS) {
    const entries = reach[verb];
    if (!entries?.length) continue;
    // An audience is an id, and a labelled id is refused rather than masked.
    const masked =
      masker.isEmpty || verb === "tell" ? entries : entries.map((entry) => maskEntry(entry, masker, DIALECTS[verb]));
    const isMasked = masked.some((entry, place) => entry !== entries[place]);
    effect[verb] = isMasked ? [...new Set(masked)] : entries;
    if (isMasked) (unmasked ??= { type: action.type })[verb] = entries;
  }
  const spelled = (entry: string, verb: Verb): string =>
    unmasked?.[verb] ? maskEntry(entry, masker, DIALECTS[verb]) : entry;
  const proves = reach.proves && recordedProof(reach.proves, effect, spelled);
  if (proves) effect.proves = proves;
  if (reach.uncertain?.length) effect.uncertain = reach.uncertain;
  // A masked name would be a pattern, and approving it would approve other programs too.
  if (reach.unread?.length && (masker.isEmpty || reach.unread.every((name) => masker.find(name).length === 0)))
    effect.unread = reach.unread;
  if (action.type === "shell" && action.confined) effect.confined = true;
  if (creates.length > 0) effect.creates = creates;
  if (creates.length > 0 && tree !== undefined) effect.tree = tree;
  const sweepers = reach.sweepers?.filter((entry) => effect.run?.includes(entry));
  if (sweepers?.length && !unmasked && sweepers.length < effect.run!.length) effect.sweepers = sweepers;
  if (own.length > 0) effect.own = own;
  if (action.type === "changes" && action.discarded) effect.discarded = true;
  if (reach.opened?.length) effect.opened = reach.opened.map((entry) => maskEntry(entry, masker));
  if (unlisted) effect.unlisted = maskedCounts(unlisted, masker);
  const listed = action.type === "shell" ? onlyListed(reach).filter(isPlain) : [];
  if (listed.length > 0) effect.listed = listed;

  const ofFiles = reach.contents?.length ? labelsOfFiles(reach, context) : new Map<string, boolean>();
  if (matches.length + ofFiles.size + carried.length > 0) {
    const inText = new Set(matches.map(({ label }) => label));
    effect.labels = [...new Set([...inText, ...ofFiles.keys(), ...carried])].sort();
    const opaque = [...(reach.opaque ?? []), ...(reach.senders ?? [])].map((program) =>
      maskEntry(program, masker, DIALECTS.run),
    );
    const sent = patched === undefined ? matches : yield* matcher.scan(patched, sources);
    const passing = reach.passedOn ? labelsOfFiles(reach, context, new Set(reach.passedOn)) : ofFiles;
    const flows = flowsOf(
      effect,
      { inText: new Set(sent.map(({ label }) => label)), ofFiles: passing },
      opaque,
      reach.uploaders,
    );
    if (flows.length > 0) effect.flows = flows;
  }
  return { effect, unmasked: unmasked && { ...effect, ...unmasked }, matches };
}

/** A record holds no path of the agent's machine, so the worktree is named by a salted hash. */
function treeName({ trees = [] }: TouchedResources, salt: string): string | undefined {
  const isUnnamed = trees.every((tree) => tree === ".");
  return isUnnamed ? undefined : sha256Hex(salt + JSON.stringify(trees)).slice(0, 16);
}

function maskedCounts(counts: Record<string, number>, masker: Pick<LabelMatcher, "find">): Record<string, number> {
  const masked = new Map<string, number>();
  for (const [folder, count] of Object.entries(counts)) {
    const name = maskEntry(folder, masker);
    masked.set(name, (masked.get(name) ?? 0) + count);
  }
  return Object.fromEntries(masked);
}

/**
 * The labels of the files that a step opens, each with whether the files that it writes receive it. Under `named` they
 * do not from `git diff > fix.patch`, which holds only what the repository has anyway, and with `passedOn` only those
 * entries count.
 */
function labelsOfFiles(
  { contents = [], tracked = [] }: TouchedResources,
  context: ExtractContext,
  passedOn?: ReadonlySet<string>,
): Map<string, boolean> {
  const all = context.labels.files(context.policy);
  const found = new Map(
    copiesAmong(contents, context.labelWriters, all).map(({ label, isFromGit }) => [label, !isFromGit]),
  );
  for (const { label, isNamed, isCarriedBy, isOpenedBy } of all) {
    const read = contents.filter((entry) => (!isNamed || !passedOn || passedOn.has(entry)) && isCarriedBy(entry));
    const isCopied = !isNamed || read.some((entry) => !tracked.includes(entry) || isOpenedBy(entry));
    if (read.length > 0) found.set(label, isCopied || (found.get(label) ?? false));
  }
  return found;
}

function onlyListed({ read = [], contents = [], unshown = [] }: TouchedResources): string[] {
  const opened = new Set([...contents, ...unshown]);
  return read.filter((entry) => !opened.has(entry));
}

function prefixed(prefix: string, entries: string[] = []): string[] {
  return entries.map((entry) => prefix + entry);
}

/** Where an action's own text goes when it names no host and writes no file. */
function fallbackAudiences(effect: Effect): string[] {
  if (effect.type === "file.read" || effect.type === "file.delete" || effect.type === "changes") return [];
  if (effect.tell) return effect.tell;
  if (effect.call) return prefixed("tool:", effect.call);
  const programs = new Set((effect.run ?? []).map((entry) => entry.split(" ")[0]!));
  return prefixed(
    "tool:",
    [...programs].filter((program) => !LOOKERS.has(program)),
  );
}

/** Labels in the action's text, and labels of the files that it reads, on their way to its audiences. */
function flowsOf(
  effect: Effect,
  labels: { inText: Set<string>; ofFiles: Map<string, boolean> },
  opaque: string[],
  uploaders?: string[],
): Flow[] {
  const sinks = [
    ...prefixed("host:", effect.fetch),
    ...prefixed("file:", effect.write),
    ...prefixed("tool:", uploaders),
  ];
  // A URL that cannot be read may lead anywhere.
  if (effect.type === "http" && sinks.length === 0) sinks.push("host:*");
  if (sinks.length === 0) {
    const to = fallbackAudiences(effect);
    return to.length === 0 ? [] : [...labels.inText].sort().map((label) => ({ label, to }));
  }
  // Sending its output to an allowed file does not take a value back from a program that was given it.
  const ofText = [...new Set([...sinks, ...prefixed("tool:", opaque)])];
  const flowing = [...new Set([...labels.inText, ...labels.ofFiles.keys()])].sort();
  const ofFile = (label: string): string[] =>
    labels.ofFiles.get(label) ? sinks : sinks.filter((sink) => !sink.startsWith("file:"));
  return flowing
    .map((label) => ({ label, to: labels.inText.has(label) ? ofText : ofFile(label) }))
    .filter(({ to }) => to.length > 0);
}
