import { Argument, type Command } from "commander";
import { CLIENTS } from "../connect/clients.ts";
import { type Diagnosis, diagnose } from "../connect/diagnose.ts";
import { print } from "../output.ts";

interface Options {
  project: string;
  settings?: string;
}

export function register(program: Command): void {
  program
    .command("doctor")
    .description("prove that a client's hooks reach the gate, with a harmless call that is refused")
    .addArgument(new Argument("[client]", "default: each that is connected").choices(CLIENTS.map(({ name }) => name)))
    .option("--project <dir>", "the project's folder", ".")
    .option("--settings <file>", "the settings file, if connect was given one")
    .action(doctor);
}

async function doctor(name: string | undefined, options: Options): Promise<void> {
  const all: Diagnosis[] = [];
  for (const client of CLIENTS) if ((name ?? client.name) === client.name) all.push(await diagnose(client, options));
  const connected = all.filter(({ isConnected }) => isConnected);
  const shown = connected.length > 0 ? connected : all;
  for (const { title, findings } of shown) {
    print(title);
    for (const { kind, text } of findings) print(`  ${kind.padEnd(5)}  ${text}`);
  }
  if (shown.some(({ findings }) => findings.some(({ kind }) => kind === "fault"))) process.exitCode = 1;
}
