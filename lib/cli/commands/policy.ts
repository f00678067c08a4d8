import type { Command } from "commander";
import { checkPolicyText } from "../../authoring/check-policy.ts";
import { counted } from "../../authoring/meaning/change.ts";
import { markedYaml } from "../../authoring/yaml/mark.ts";
import type { PlacedProblem } from "../../authoring/yaml/places.ts";
import { describeProblem } from "../../core/policy/validate/problem.ts";
import { readTextFile } from "../../importers/text.ts";
import { type ClientOptions, withClientOptions, withMotionClient } from "../motions/choose-client.ts";
import { oneLine, print, printJson, warn } from "../output.ts";
import { pullInto } from "../policy/pull.ts";
import { baseOption } from "../policy/working-copy.ts";

export function register(program: Command): void {
  const policy = program.command("policy").description("show, check and update a policy that is kept in a file");
  withClientOptions(policy.command("show").description("print the policy in force as YAML")).action(show);
  policy
    .command("check")
    .description("validate a policy, with no server; the status is 1 if it has errors")
    .argument("<file>", "the policy, in YAML or JSON")
    .option("--strict", "fail on warnings too")
    .option("--json", "print the errors and warnings as JSON")
    .action(check);
  const pull = policy
    .command("pull")
    .description("give a file the ratified changes that it lacks, and keep its edits and comments")
    .argument("<file>", "the policy, in YAML or JSON")
    .addOption(baseOption());
  withClientOptions(pull).action((file: string, options: ClientOptions, command: Command) =>
    withMotionClient(command, { onlyReads: true }, (client) => pullInto(client, file, options)),
  );
}

function show({ json }: ClientOptions, command: Command): Promise<void> {
  return withMotionClient(command, { onlyReads: true }, async ({ ledger, version, policy }) => {
    if (json) printJson({ ledger, version, policy });
    else print(markedYaml(policy, { ledger, version }).replace(/\n$/, ""));
  });
}

async function check(file: string, { strict, json }: { strict?: boolean; json?: boolean }): Promise<void> {
  const { errors, warnings } = checkPolicyText(await readTextFile(file), Date.now());
  const ok = errors.length === 0 && !(strict && warnings.length > 0);
  process.exitCode = ok ? 0 : 1;
  if (json) return printJson({ file, ok, errors, warnings });
  const say = (severity: string, problem: PlacedProblem): void =>
    warn(oneLine(`${file}:${problem.line}:${problem.column}: ${severity}: ${describeProblem(problem)}`));
  for (const problem of errors) say("error", problem);
  for (const problem of warnings) say("warning", problem);
  print(
    `${ok ? "ok  " : "FAIL"} ${oneLine(file)}: ${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}`,
  );
}
