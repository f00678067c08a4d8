// A person's data as one page that needs nothing else, runs no script, and prints.
import { listed, when } from "../../../authoring/meaning/change.ts";
import type { Action } from "../../../core/records/step.ts";
import { countTrajectories } from "../words.ts";
import type { ExportedStep, ExportedTrajectory } from "./read-data.ts";

export interface ExportHeading {
  subject: string;
  organisation?: string;
  ledger: string;
  /** The index of the export's own record. */
  record: number;
  time: string;
  /** Absent for the operator at the command line. */
  by?: string;
  trajectoryCount: number;
  withheld: string[];
  isLimited: boolean;
}

const STYLE = `
  :root { color-scheme: light dark; --faint: color-mix(in srgb, CanvasText 68%, Canvas); --line: color-mix(in srgb, CanvasText 16%, Canvas) }
  body { font: 15px/1.5 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
  h1 { font-size: 1.6rem; line-height: 1.25 } h2 { font-size: 1.2rem; margin: 2.5rem 0 0 } h3 { font-size: 1rem; margin: 0 }
  article { border-top: 1px solid var(--line); padding: .75rem 0; break-inside: avoid-page }
  p { margin: .5rem 0 } .faint, dt { color: var(--faint); font-size: .85rem } article .faint { margin: 0 }
  dl { margin: .4rem 0 0 } dd { margin: 0 0 .25rem; white-space: pre-wrap; unicode-bidi: plaintext; overflow: hidden }
  dl dl { margin: 0; padding-left: .75rem; border-left: 2px solid var(--line) }
  @media (min-width: 36rem) {
    article > dl, dl:not(:has(dl)) { display: grid; grid-template-columns: fit-content(40%) 1fr; column-gap: 1rem; align-items: baseline }
    article > dl { grid-template-columns: 11rem 1fr }
  }
  .note { border: 1px solid var(--line); border-radius: 6px; padding: .5rem .75rem }`;

/** What the agent did, and what it only asked to do. */
const DEEDS: Record<Action["type"], [string, string]> = {
  task: ["began a task", "begin a task"],
  delegate: ["handed work to another agent", "hand work to another agent"],
  message: ["sent a message", "send a message"],
  "memory.write": ["saved a note for later", "save a note for later"],
  "memory.read": ["read a saved note", "read a saved note"],
  "file.read": ["read a file", "read a file"],
  "file.write": ["wrote a file", "write a file"],
  "file.delete": ["deleted a file", "delete a file"],
  shell: ["ran a command", "run a command"],
  changes: ["changed files", "change files"],
  http: ["made a web request", "make a web request"],
  tool: ["used a tool", "use a tool"],
  result: ["got a result", "report a result"],
  finish: ["finished the task", "finish the task"],
  prompt: ["got a request", "note a request"],
  end: ["closed the session", "close the session"],
};

const FIELDS = new Map(
  Object.entries({
    goal: "Task",
    subject: "Person's reference",
    labels: "Data marked as sensitive",
    boundaries: "Limits",
    content: "Text",
    args: "Details given to the tool",
    of: "Result of step",
    ok: "Succeeded",
    key: "Name of the note",
    url: "Address",
    allow: "May be told to",
    reserved: "Needs a person's approval",
    scope: "May touch",
  }),
);

/** Control characters, and those that reorder what follows, are shown as their codes. */
function text(value: unknown): string {
  return String(value)
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
      return `[U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}]`;
    });
}

/** `isOurs` while the names are Holdfast's, and not an agent's or a tool's. */
function valueOf(value: unknown, isOurs: boolean): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object" || value === null) return text(value ?? "none");
  if (Array.isArray(value)) return value.map((item) => valueOf(item, false)).join("\n") || "none";
  const members = Object.entries(value).map(([name, member]) => {
    const title = isOurs ? (FIELDS.get(name) ?? name.replace(/^./, (first) => first.toUpperCase())) : name;
    return `<dt>${text(title)}</dt><dd>${valueOf(member, isOurs && name !== "args" && name !== "body")}</dd>`;
  });
  return `<dl>${members.join("")}</dl>`;
}

function outcomeOf({ verdict, happened, reason }: ExportedStep): string {
  if (verdict === "admit") return "";
  const isHeldBack = verdict === "redact" && reason.startsWith("Redacted");
  const what = isHeldBack
    ? "Sensitive parts were removed before this was passed on."
    : happened
      ? "This happened, although the rules did not allow it."
      : verdict === "escalate"
        ? "This was held for a person to approve. If it went ahead later, that is a step of its own."
        : "This was stopped, and did not happen.";
  return `<p class="note"><strong>${what}</strong> ${text(reason)}</p>`;
}

function stepOf(step: ExportedStep, isErased: boolean): string {
  const { type: _type, ...fields } = step.action ?? { type: step.type };
  const [did, asked] = DEEDS[step.type];
  const absent = step.action || isErased ? "" : `<p class="note">Its content is missing, or was altered.</p>`;
  const reported = step.reportedTime === undefined ? "" : `, reported as of ${text(step.reportedTime)}`;
  return [
    `<article><h3>${text(step.agent)} ${step.happened ? did : `asked to ${asked}`}</h3>`,
    `<p class="faint">${when(step.time)}${reported} · step ${text(step.id)} · record ${step.record}</p>`,
    `${outcomeOf(step)}${absent}${valueOf(fields, true)}</article>`,
  ].join("");
}

function introduction(heading: ExportHeading): string[] {
  const { subject, organisation, time, by, trajectoryCount, withheld, isLimited, record, ledger } = heading;
  const whose = organisation ? `the AI agents of ${text(organisation)}` : "AI agents";
  const notes = [
    isLimited && "Whoever made this export sees only some teams or a period. There may be more, which it leaves out.",
    withheld.length > 0 &&
      `Data of these kinds is withheld, and reads [masked:…] where it occurs: ${text(listed(withheld))}.`,
  ];
  return [
    `<h1>Data recorded about <bdi>${text(subject)}</bdi></h1>`,
    `<p class="faint">Exported ${when(time)}${by ? ` by <bdi>${text(by)}</bdi>` : ""}</p>`,
    `<p>This is what Holdfast recorded while ${whose} worked on tasks that name this person. It holds`,
    `${countTrajectories(trajectoryCount)}. A trajectory is one task with all its steps, and each step is shown as the agent`,
    "sent it. Holdfast checked each step against the organisation's rules, and says so where they did not allow it.</p>",
    "<p>It leaves out tasks that do not name this reference as their subject, and reviewers' notes.</p>",
    ...notes.flatMap((note) => (note ? `<p class="note">${note}</p>` : [])),
    `<p class="faint">This export is record ${record} of ledger ${ledger}.</p>`,
  ];
}

export async function* htmlLines(
  heading: ExportHeading,
  trajectories: AsyncIterable<ExportedTrajectory>,
): AsyncGenerator<string> {
  yield `<!doctype html><html lang="en"><head><meta charset="utf-8">`;
  yield `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;
  yield `<meta name="viewport" content="width=device-width, initial-scale=1">`;
  yield `<title>Data recorded about a person</title><style>${STYLE}</style></head><body><main>`;
  yield* introduction(heading);
  let count = 0;
  for await (const { id, started, erased, hiddenSteps, damage, steps } of trajectories) {
    yield `<section><h2>Task ${++count} of ${heading.trajectoryCount}, begun ${when(started)}</h2>`;
    yield `<p class="faint">Trajectory ${text(id)}</p>`;
    if (erased) yield `<p class="note">Its content was erased. Only these entries are left.</p>`;
    if (hiddenSteps > 0) yield `<p class="note">Steps that the exporter may not see are left out: ${hiddenSteps}.</p>`;
    if (damage) yield `<p class="note">Its stored records were altered. ${text(damage)}</p>`;
    for await (const step of steps) yield stepOf(step, erased);
    yield "</section>";
  }
  yield `<p class="faint">End of the export.</p></main></body></html>`;
}
