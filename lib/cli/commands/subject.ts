import { type Command, Option } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { subjectExportSchema, subjectQuestionSchema } from "../../gate/schemas/subject.ts";
import type { SubjectReview } from "../../services/subjects/review-subject.ts";
import { obstacleSentences } from "../../services/retention/words.ts";
import { countTrajectories, extentPhrase } from "../../services/subjects/words.ts";
import { withUpgradedLedger } from "../location.ts";
import { extentLines } from "../motions/describe-extent.ts";
import { dataOption } from "../options.ts";
import { oneLine, print, printJson, warn } from "../output.ts";
import { readSubject } from "../read-subject.ts";
import { writeLines } from "../write-lines.ts";

interface Options {
  data: string;
  reason: string;
  out?: string;
  format?: "html" | "json";
  withhold?: string;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("subject")
    .description("find one person's trajectories, or export them to be read; either is recorded")
    .argument("<reference>", "the subject that their tasks name, or - for standard input")
    .requiredOption("--reason <text>", "why, such as the number of their request")
    .option("--out <file>", "export all that is kept of them to this file, or - for standard output")
    .addOption(new Option("--format <format>", "of the export (default: by the file's name)").choices(["html", "json"]))
    .option(
      "--withhold <labels>",
      "the labels to keep masked, with commas between (default: credentials and secret files)",
    )
    .addOption(dataOption())
    .option("--json", "print the answer as JSON")
    .addHelpText("after", "\nTo erase them: holdfast propose --erase-subject REFERENCE --title TEXT --key FILE")
    .action(run);
}

async function run(given: string, options: Options): Promise<void> {
  const { reason, out, json } = options;
  const question = parseWith(subjectQuestionSchema, { subject: await readSubject(given), reason });
  if (out !== undefined) return exportTo(out, question, options);
  if (options.format ?? options.withhold) throw new HoldfastError("invalid", "--format and --withhold go with --out.");
  const { reviewSubject } = await import("../../services/subjects/review-subject.ts");
  const review = await withUpgradedLedger(options, (ledger) => reviewSubject(ledger, question));
  if (json) printJson(review);
  else print(linesOf(review).map(oneLine).join("\n"));
}

function linesOf(review: SubjectReview): string[] {
  const { pseudonym, alike, motion, obstacles, record } = review;
  const found = pseudonym
    ? `Found ${extentPhrase(review)}.`
    : "No trajectory has this subject, or all that had it are erased.";
  return [
    ...extentLines(review, [found]),
    ...alike.map((other) => `Another subject is spelled alike, and may be the same person: ${other}`),
    ...(motion ? [`Motion ${motion} would erase them.`] : []),
    ...(obstacles ? obstacleSentences(obstacles) : []),
    `This look-up is record ${record}.`,
  ];
}

async function exportTo(out: string, question: object, options: Options): Promise<void> {
  const { format = /\.json$/i.test(out) ? "json" : "html", withhold } = options;
  const labels = withhold?.split(",").flatMap((label) => label.trim() || []);
  const request = parseWith(subjectExportSchema, { ...question, format, ...(labels && { withhold: labels }) });
  const { exportSubject } = await import("../../services/subjects/export/export-subject.ts");
  const { heading } = await withUpgradedLedger(options, (ledger) =>
    writeLines(out, () => exportSubject(ledger, request)),
  );
  const { trajectoryCount: trajectories, withheld, record } = heading;
  if (options.json && out !== "-") return printJson({ file: out, trajectories, withheld, record });
  const kept = withheld.length > 0 ? `, but for ${withheld.join(", ")}` : "";
  const written = `Wrote ${countTrajectories(trajectories)}, with labelled values in the clear${kept}. This export is record ${record}.`;
  (out === "-" ? warn : print)(written);
}
