import { DIALECTS } from "../core/policy/glob/syntax.ts";
import type { NamedCommands } from "../core/policy/named-commands.ts";
import type { Effect } from "../core/records/effect.ts";
import type { Policy } from "../core/records/policy.ts";
import { VERBS } from "../core/records/scope.ts";
import type { Action } from "../core/records/step.ts";
import { flowsOf } from "./flows.ts";
import type { LabelBook } from "./label-book.ts";
import type { Work } from "./labels/pace.ts";
import type { SourceIndex } from "./labels/source-index.ts";
import type { Match } from "./labels/spans.ts";
import { maskEntry } from "./mask.ts";
import { touchedResources } from "./touched-resources.ts";
import { textOf } from "./texts.ts";

export interface ExtractContext {
  policy: Policy;
  labels: LabelBook;
  sources?: SourceIndex;
  runPatterns: () => string[];
  commands: () => NamedCommands;
  /** Labels that the action holds by where it came from: a result's files, or a memory entry's. */
  carried: string[];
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
  const { policy, labels, sources, runPatterns, commands, carried } = context;
  const reach = touchedResources(action, { tools: policy.tools, runPatterns, commands });
  const matcher = labels.matcher(policy);
  const text = matcher.isEmpty && !sources ? "" : [textOf(action), ...(reach.respelled ?? [])].join("\n\n");
  const matches = text === "" ? [] : yield* matcher.scan(text, sources);

  const effect: Effect = { type: action.type };
  let unmasked: Effect | undefined;
  for (const verb of VERBS) {
    const entries = reach[verb];
    if (!entries?.length) continue;
    // An audience is an id, and a labelled id is refused rather than masked.
    const masked =
      matcher.isEmpty || verb === "tell" ? entries : entries.map((entry) => maskEntry(entry, matcher, DIALECTS[verb]));
    const isMasked = masked.some((entry, place) => entry !== entries[place]);
    effect[verb] = isMasked ? [...new Set(masked)] : entries;
    if (isMasked) (unmasked ??= { type: action.type })[verb] = entries;
  }
  if (reach.uncertain?.length) effect.uncertain = reach.uncertain;

  const ofFiles = reach.contents?.length ? labels.ofPaths(policy, reach.contents) : [];
  if (matches.length + ofFiles.length + carried.length > 0) {
    const inText = new Set(matches.map(({ label }) => label));
    effect.labels = [...new Set([...inText, ...ofFiles, ...carried])].sort();
    const opaque = (reach.opaque ?? []).map((program) => maskEntry(program, matcher, DIALECTS.run));
    const flows = flowsOf(effect, { inText, ofFiles }, opaque);
    if (flows.length > 0) effect.flows = flows;
  }
  return { effect, unmasked: unmasked && { ...effect, ...unmasked }, matches };
}
