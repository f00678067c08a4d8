import { SUBJECT_FORMAT } from "../../../core/records/record.ts";
import type { Ledger } from "../../../ledger/ledger.ts";
import { nameOf } from "../../people/names.ts";
import { recordAbout, type SubjectQuestion, unknownSubject } from "../look-up-subject.ts";
import { type ExportedTrajectory, labelChoices, readTrajectories } from "./read-data.ts";
import { type ExportHeading, htmlLines } from "./write-html.ts";

export interface SubjectExport extends Omit<SubjectQuestion, "agent"> {
  format: "html" | "json";
  /** The labels to keep masked. By default, those that `labelChoices` marks. */
  withhold?: string[];
}

/** Records the export with its reason, and then gives the file's lines. They hold labelled values in the clear. */
export async function exportSubject(
  ledger: Ledger,
  request: SubjectExport,
): Promise<{ heading: ExportHeading; lines: AsyncIterable<string> }> {
  const { policy, ledger: digest } = (await ledger.currentHead()).governance;
  let withheld: string[] = [];
  const { known, record } = await recordAbout(ledger, request, (found) => {
    // Its refusal tells that the subject is unknown.
    if (!found) return { kind: "lookup" };
    const usual = labelChoices(policy, found.tasks).flatMap(({ name, isWithheld }) => (isWithheld ? name : []));
    withheld = [...new Set(request.withhold ?? usual)].sort();
    const selection = { subject: found.pseudonym, trajectories: found.tasks.length, withheld };
    return { kind: "export", format: SUBJECT_FORMAT, selection, content: true };
  });
  if (!known) throw unknownSubject(ledger);
  const heading: ExportHeading = {
    subject: String(request.subject).trim(),
    organisation: policy.name,
    ledger: digest,
    record: record.index,
    time: record.clock ?? record.time,
    by: request.person && nameOf(policy, request.person),
    trajectoryCount: known.tasks.length,
    withheld,
    isLimited: ledger.sight !== undefined,
  };
  const trajectories = readTrajectories(ledger, known.tasks, new Set(withheld));
  return { heading, lines: (request.format === "html" ? htmlLines : jsonLines)(heading, trajectories) };
}

/** Opens an object whose last member is a list. */
function opening(members: object, list: string): string {
  return `${JSON.stringify(members).slice(0, -1)},"${list}":[`;
}

/** One JSON document, with a step on each line. */
async function* jsonLines(heading: ExportHeading, all: AsyncIterable<ExportedTrajectory>): AsyncGenerator<string> {
  yield opening({ holdfastSubjectExport: 1, ...heading }, "trajectories");
  let before = "";
  for await (const { steps, ...trajectory } of all) {
    yield before + opening(trajectory, "steps");
    before = "";
    for await (const step of steps) {
      yield before + JSON.stringify(step);
      before = ",";
    }
    yield "]}";
    before = ",";
  }
  yield "]}";
}
