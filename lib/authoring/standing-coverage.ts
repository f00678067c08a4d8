// What a standing approval covers, made from what its voters sign. The browser and the command line both run it.
import { groundsOf } from "../core/governance/answerers.ts";
import { requestOf } from "../core/governance/exception-tally.ts";
import type { MotionRecord } from "../core/records/record.ts";
import type { Ground, StandingTerms } from "../core/records/standing.ts";
import { UNCERTAIN_REASONS, type UncertainReason } from "../extract/shell/findings.ts";

const DOUBT = "doubt ";

/** What the phrase leaves open, by the verbs in it. */
const LEFT_OPEN: Readonly<Record<string, string>> = {
  run: "Commands may have any other options and arguments, and may run in any folder, or under xargs.",
  write: "What is written is not compared, and any tool or command may write it.",
  delete: "Any tool or command may do the deleting.",
  read: "Any tool or command may do the reading.",
  fetch: "Any request to that host is covered, whatever its path, method and body.",
  call: "Arguments that are not named here may have any value.",
  tell: "What is said is not compared.",
};

const list = new Intl.ListFormat("en", { type: "conjunction" });

/** The policy's rule, or the other reason, that an exception has to answer. */
export function groundName({ code, rule, ofTask }: Ground): string {
  if (code === "uncertain") return "the check that a command's effect is known";
  if (code === "reserved") return "what the task reserves for a person";
  return `${code === "unmet" ? "the evidence needed by " : ""}${ofTask ? "the task's rule" : "rule"} ${rule}`;
}

function entriesOf({ about = [] }: Ground): string[] {
  return about.filter((part) => !part.startsWith(DOUBT));
}

function waiverOf(ground: Ground): string {
  const { about = [], limits = [] } = ground;
  const entries = list.format(entriesOf(ground).map((entry) => `“${entry}”`));
  const within = limits.map(({ arg, is, value }) => `${arg} is ${is} ${JSON.stringify(value)}`);
  const doubts = about
    .filter((part) => part.startsWith(DOUBT))
    .map((part) => part.slice(DOUBT.length))
    .map((doubt) => UNCERTAIN_REASONS[doubt as UncertainReason] ?? doubt);
  const where = within.length > 0 ? `, where ${list.format(within)}` : "";
  const although = doubts.length > 0 ? `, although ${doubts.join("; and ")}` : "";
  return `It waives ${groundName(ground)} for ${entries}${where}${although}.`;
}

/** Plain sentences, the first of which can stand alone. */
export function coverageOf(motion: Pick<MotionRecord, "body" | "proposer">, terms: StandingTerms): string[] {
  const request = requestOf(motion);
  const grounds = groundsOf(request);
  const place = terms.reach === "project" ? `in project ${terms.project}` : `in trajectory ${request.trajectory}`;
  const until = `${terms.until.slice(0, 16).replace("T", " ")} UTC`;
  const verbs = new Set(grounds.flatMap(entriesOf).map((entry) => entry.split(" ")[0]!));
  const isUnread = grounds.some(({ code }) => code === "uncertain");
  const whole = new Set(grounds.flatMap(entriesOf).flatMap((entry) => /^run (\S+)$/.exec(entry)?.[1] ?? []));
  return [
    `${request.listed} and its helpers may “${terms.similar}” without asking, any number of times, ${place} until ${until}.`,
    ...grounds.map(waiverOf),
    ...[...whole].map((program) => `That is all of ${program}, with any subcommand or script.`),
    ...[...verbs].flatMap((verb) => LEFT_OPEN[verb] ?? []),
    ...(!isUnread && verbs.has("run") ? ["They may also run under sudo, since rules see through that."] : []),
    ...(isUnread
      ? ["Holdfast does not see what such a command does, and the agent may have changed the code that it runs."]
      : []),
    "An action that needs approval for anything else still asks, and nothing that is blocked is let through.",
    "It ends sooner if it is taken back, the agent is revoked, a rule that it waives changes, or those who signed it could no longer give it.",
  ];
}
