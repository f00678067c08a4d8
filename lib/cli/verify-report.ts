import type { Asked } from "../core/verify/bundle.ts";
import type { Verification } from "../core/verify/result.ts";
import { oneLine, print } from "./output.ts";

function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

function extentOf(asked: Asked | undefined): string {
  if (!asked) return "the whole ledger";
  if ("trajectory" in asked) {
    return `part of the ledger: trajectory ${asked.trajectory}${asked.before ? `, before ${asked.before}` : ""}`;
  }
  const teams = asked.teams
    ? `, only the agents of ${["its exporter", ...asked.teams.map((team) => `team ${team}`)].join(" and of ")}`
    : "";
  return `part of the ledger: from ${asked.from ?? "its founding"} to ${asked.to ?? "its checkpoint"}${teams}`;
}

export function printVerification(result: Verification): void {
  const { ok, records, failures, unlisted, ledger, checkpoint, checked, asked, since, witnesses } = result;
  const extent = `${counted(records, "record")}, ${extentOf(asked)}`;
  print(
    ok
      ? `Verified: ${extent}.`
      : `FAILED: ${counted(failures.length + unlisted, "failure")} in ${counted(records, "record")}.`,
  );
  if (!ok) print();
  for (const { code, message } of failures) print(`  ${code.padEnd(11)} ${oneLine(message)}`);
  if (unlisted > 0) print(`  and ${unlisted.toLocaleString("en")} more`);

  const checks = [
    `${counted(checked.decisions, "decision")} in ${counted(checked.trajectories, "trajectory", "trajectories")}`,
    counted(checked.stepSignatures, "step signature"),
    counted(checked.eventSignatures, "event signature"),
    counted(checked.votes, "vote"),
    counted(checked.contents, "payload"),
  ];
  const facts: [string, string | undefined][] = [
    [
      "Ledger",
      ledger && `${ledger.name ?? "unnamed"}, founded ${ledger.founded}, policy version ${ledger.policyVersion}`,
    ],
    ["Founding digest", ledger?.digest],
    ...(ledger?.gateKeys ?? []).map(({ key, index }): [string, string] => ["Gate key", `${key} from record ${index}`]),
    ...(ledger?.authorities ?? []).flatMap(({ id, keys }) =>
      keys.map((key): [string, string] => ["Founding key", `${key} of ${id}`]),
    ),
    ["Checkpoint", checkpoint && `${counted(checkpoint.size, "record")}, root ${checkpoint.root}`],
    ["Extends", since === undefined ? undefined : `the earlier checkpoint of ${counted(since, "record")}`],
    ...witnesses.map(({ name, size, time }): [string, string] => [
      "Witness",
      `${name} cosigned ${counted(size, "record")} at ${time}`,
    ]),
    ["Checked", checks.join(", ")],
    ["Not signed", `${checked.unsignedSteps.toLocaleString("en")} of ${counted(checked.decisions, "step")}`],
  ];
  print();
  for (const [name, value] of facts) if (value !== undefined) print(`${`${name}:`.padEnd(17)}${oneLine(value)}`);
  print("\nThis does not prove:");
  for (const limit of result.notProved) print(`  - ${limit}`);
}
