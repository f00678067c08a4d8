import { Argument, type Command } from "commander";
import type { DocumentName } from "../../server/api/routes.ts";
import { print } from "../output.ts";

const NAMES: DocumentName[] = ["policy", "scenario", "openapi"];

export function register(program: Command): void {
  program
    .command("schema")
    .description("print the JSON Schema of a policy or a scenario, or the API's OpenAPI document")
    .addArgument(new Argument("<name>", "which one").choices(NAMES))
    .action(printSchema);
}

async function printSchema(name: DocumentName): Promise<void> {
  const { DOCUMENTS } = await import("../../server/api/routes.ts");
  print(JSON.stringify(await DOCUMENTS[name](), null, 2));
}
