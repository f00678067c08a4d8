import type { Direction, Meaning } from "../../authoring/meaning/meaning.ts";
import { counted } from "../../authoring/meaning/change.ts";
import { policyAfter } from "../../core/governance/motions.ts";
import { isAdmitted } from "../../core/records/decision.ts";
import { maskText } from "../../extract/mask.ts";
import { TrajectoryLabels } from "../../extract/trajectory-labels.ts";
import { IMPACT_PERMISSION, type ImpactTotals, type Shift } from "../../services/motions/dry-run.ts";
import { meaningOf } from "../../services/motions/explain-motion.ts";
import type { MotionDraft } from "../../services/motions/preview-draft.ts";
import { DIRECTIONS } from "../motions/describe.ts";
import type { MotionClient } from "../motions/motion-client.ts";
import { oneLine } from "../output.ts";

/** What `propose --dry-run` prints. It holds no step's content, and no value that a label of the policy matches. */
export interface DryRunReport extends Meaning {
  status: "changed" | "unchanged";
  ledger: string;
  version: number;
  impact: ImpactTotals | null;
}

/** A comment on GitHub may have 65,536 characters. */
const ROOM_FOR_CHANGES = 50_000;
const LONGEST_SENTENCE = 2000;
const MOST_SHIFTS = 30;
const WORDS: Record<Direction, string> = {
  widens: "Widens",
  both: "Widens and narrows",
  unknown: "Unclear",
  narrows: "Narrows",
  neutral: "Neutral",
};

export async function reportOn(client: MotionClient, draft: MotionDraft): Promise<DryRunReport> {
  const { ledger, version, policy } = client;
  if (draft.kind === "amendment" && Object.keys(draft.patch).length === 0) {
    return { status: "unchanged", ledger, version, direction: "neutral", changes: [], impact: null };
  }
  const { sideEffects, impact } = await client.dryRun(draft);
  const { direction, changes } = meaningOf(draft, { policy, sideEffects });
  const matchers = [policy, policyAfter(policy, draft) ?? policy].map((one) => TrajectoryLabels.empty.matcher(one));
  const mask = (text: string): string =>
    maskText(
      text,
      matchers.flatMap((matcher) => matcher.find(text)),
    );
  const masked = changes.map((one) => ({ ...one, path: one.path.map(mask), sentence: mask(one.sentence) }));
  return { status: "changed", ledger, version, direction, changes: masked, impact };
}

/** Only in a code span is `@name`, `#12` or an address sure to stay text: a backslash does not stop a mention. */
function literal(text: string): string {
  const line = oneLine(text);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** Those that widen come first, so that a cut never hides one behind the harmless. */
function changeLines({ changes }: Meaning): string[] {
  const order = Object.keys(WORDS);
  const lines: string[] = [];
  let room = ROOM_FOR_CHANGES;
  for (const { direction, sentence } of changes.toSorted(
    (a, b) => order.indexOf(a.direction) - order.indexOf(b.direction),
  )) {
    const cut = sentence.length > LONGEST_SENTENCE ? " (cut short: see the diff)" : "";
    const line = `- **${WORDS[direction]}:** ${literal(sentence.slice(0, LONGEST_SENTENCE).toWellFormed())}${cut}`;
    if ((room -= line.length) < 0) break;
    lines.push(line);
  }
  const left = changes.length - lines.length;
  return left > 0 ? [...lines, `- … and ${left} more, which \`--json\` lists.`] : lines;
}

function shiftTable(shifts: Shift[], hasCauses: boolean): string[] {
  const row = (...cells: string[]): string => `| ${cells.slice(0, hasCauses ? 4 : 3).join(" | ")} |`;
  const rows = shifts
    .slice(0, MOST_SHIFTS)
    .map(({ steps, from, to, rule, check }) =>
      row(String(steps), from, to, rule ? `rule ${literal(rule)}` : `the ${check} check`),
    );
  return [row("Steps", "Without it", "With it", "Because of"), row("--:", "---", "---", "---"), ...rows];
}

function impactParagraphs({ impact, changes }: DryRunReport): string[] {
  if (!impact) return ["It changes nothing that a verdict depends on."];
  const { reach, covered, total, unjudged, shifts } = impact;
  const count = (wanted: boolean): number =>
    shifts
      .filter(({ from, to }) => isAdmitted({ verdict: to }) === wanted && isAdmitted({ verdict: from }) !== wanted)
      .reduce((sum, { steps }) => sum + steps, 0);
  const judged = `Judged ${covered} of ${counted(total, "recorded step")} with and without the change.`;
  const summary = `Of those, it would block or escalate **${count(false)}** that pass without it, and admit **${count(true)}** that do not.`;
  const caveats = [
    impact.tooSlow &&
      "It stopped early, because these rules took too long over one step. They would slow the gate too.",
    reach === "own" &&
      `This token covers only its own agent's steps. To count everybody's, list \`${IMPACT_PERMISSION}\` under \`call\` in its role.`,
    unjudged > 0 &&
      `Left out: ${counted(unjudged, "step")}, since the change asks about ${reach === "content" ? "values that are labelled or erased" : "labelled values or a tool's arguments, and a token gets no content"}.`,
    reach !== "content" &&
      changes.some(({ path }) => path[0] === "labels") &&
      "What a changed label would match is not counted, since a token gets no content. The motion's page shows it.",
  ];
  return [
    covered > 0
      ? `${judged} ${summary}`
      : total > 0
        ? `None of the ${counted(total, "recorded step")} was judged.`
        : "No step is recorded yet.",
    ...(shifts.length > 0 ? [shiftTable(shifts, reach === "content").join("\n")] : []),
    ...caveats.filter((caveat) => typeof caveat === "string"),
  ];
}

export function markdownOf(report: DryRunReport): string {
  const { status, version, direction } = report;
  const heading = `### Holdfast: compared with policy version ${version}`;
  if (status === "unchanged") return `${heading}\n\nNo change. It reads the same as the policy in force.`;
  const changes = changeLines(report).join("\n");
  const meaning = [`**${DIRECTIONS[direction]}**`, ...(changes ? [changes] : [])];
  const closing = "This is a dry run: nothing was proposed.";
  return [heading, ...meaning, "#### Impact on past steps", ...impactParagraphs(report), closing].join("\n\n");
}
