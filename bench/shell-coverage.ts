// How many ordinary shell commands come out certain. They are parsed, never run.
// Usage: npm run bench -- shell-coverage [--commands=FILE] [--list]. Each line of FILE is a JSON string.
import { existsSync, readFileSync } from "node:fs";
import { shellEffect } from "../lib/extract/shell/effect.ts";

const given = process.argv.find((argument: string): boolean => argument.startsWith("--commands="));
const file = given?.slice("--commands=".length) ?? "../shared/data/shell/commands.jsonl";
if (!existsSync(file)) {
  console.log(`Not measured: there is no ${file}.`);
  process.exit(given === undefined ? 0 : 2);
}

const commands = readFileSync(file, "utf8")
  .trim()
  .split("\n")
  .map((line: string): string => JSON.parse(line) as string);

function report(title: string, sample: string[], lists: boolean): void {
  const reasons = new Map<string, number>();
  let certain = 0;
  const started = process.cpuUsage();
  for (const command of sample) {
    const { uncertain } = shellEffect({ command, runPatterns: ["*"] });
    if (uncertain.length === 0) certain += 1;
    else if (lists) console.log(`${uncertain.join(",")}\t${command}`);
    for (const reason of uncertain) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  }
  const microseconds = process.cpuUsage(started).user / sample.length;
  console.log(
    `${title}: ${certain} of ${sample.length} certain (${((100 * certain) / sample.length).toFixed(1)}%), ${microseconds.toFixed(0)} µs each`,
  );
  console.log(
    `  ${[...reasons]
      .sort((a, b): number => b[1] - a[1])
      .map(([reason, count]): string => `${reason} ${count}`)
      .join(", ")}`,
  );
}

report(
  "Without $ or backtick",
  commands.filter((command: string): boolean => !/[$`]/.test(command)),
  process.argv.includes("--list"),
);
report("All", commands, false);
