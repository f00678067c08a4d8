import { basename } from "node:path";
import type { Command } from "commander";
import { readTextFile } from "../../importers/text.ts";
import type { Compilation } from "../../authoring/compile/compile.ts";
import { readLayout, type Layout } from "../../authoring/compile/layout.ts";
import { toolsOf, type Tool } from "../../authoring/compile/tools.ts";
import { writeTogether } from "../../authoring/compile/write-together.ts";
import { normalisePath } from "../../core/policy/paths.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { oneLine, print, printJson, warn } from "../output.ts";

interface Options {
  tools?: string;
  repo?: string;
  module?: string;
  out?: string;
  force?: true;
  strict?: true;
  json?: true;
}

export function register(program: Command): void {
  program
    .command("compile")
    .description("draft a policy, and a scenario that tests it, from plain instructions")
    .argument("<instructions>", "a text or Markdown file")
    .option("--tools <file>", "the result of an MCP tools/list request, as JSON")
    .option("--repo <dir>", "the repository whose folders the instructions speak of")
    .option("--module <dir>", 'the folder of the repository that "the relevant module" means')
    .option("--out <file>", "write the policy here, and the scenario beside it; without this, print the policy")
    .option("--force", "replace those files if they exist")
    .option("--strict", "exit with 1 if a sentence was not compiled")
    .option("--json", "print the policy, the scenario and the report as JSON")
    .action(compile);
}

async function compile(file: string, options: Options): Promise<void> {
  const { compilePolicy } = await import("../../authoring/compile/compile.ts");
  const instructions = await readTextFile(file);
  if (instructions.trim() === "") throw new HoldfastError("invalid", `${file} holds no instructions.`);
  if (instructions.includes("\0")) throw new HoldfastError("invalid", `${file} is not a text file.`);
  if (options.out === "" || options.out?.endsWith("/"))
    throw new HoldfastError("invalid", "--out must name a file, such as policy.yaml.");
  const tools = options.tools === undefined ? [] : await readTools(options.tools);
  const layout = options.repo === undefined ? undefined : await readLayout(options.repo);
  const module = options.module === undefined ? undefined : moduleIn(layout, options.module);
  const result = compilePolicy({
    instructions,
    tools,
    layout,
    module,
    policyFile: options.out && basename(options.out),
  });

  const files = options.out === undefined ? [] : [options.out, `${options.out.replace(/\.ya?ml$/i, "")}.scenario.yaml`];
  const texts = [result.policyText, result.scenarioText];
  await writeTogether(new Map(files.map((path, place) => [path, texts[place] ?? ""])), options.force === true);
  const { policy, scenarioText, compiled, uncompiled } = result;
  if (options.json) printJson({ policy, scenario: scenarioText, compiled, uncompiled, files });
  else {
    if (files.length === 0) print(result.policyText.trimEnd());
    (files.length === 0 ? warn : print)(report(result, files).map(oneLine).join("\n"));
  }
  if (options.strict && uncompiled.length > 0) process.exitCode = 1;
}

async function readTools(path: string): Promise<Tool[]> {
  const text = await readTextFile(path);
  let listing: unknown;
  try {
    listing = JSON.parse(text);
  } catch {
    throw new HoldfastError("invalid", `${path} is not JSON. Give the result of an MCP tools/list request.`);
  }
  return toolsOf(listing);
}

function moduleIn(layout: Layout | undefined, written: string): string {
  const folder = normalisePath(written);
  if (layout ? layout.folders.includes(folder) : !/^(?:[/~]|\.\.?(?:\/|$))/.test(folder)) return folder;
  throw new HoldfastError(
    "invalid",
    `--module must be a folder inside the repository, named from its root; ${written} is not.`,
  );
}

function report({ compiled, uncompiled, steps }: Compilation, files: readonly string[]): string[] {
  return [
    `Compiled: ${compiled.length}`,
    ...compiled.flatMap(({ text, made, notes }) => [
      `  ${text}`,
      `    ${made.join(", ")}`,
      ...notes.map((note) => `    Note: ${note}`),
    ]),
    "",
    `Not compiled, and so not enforced: ${uncompiled.length}`,
    ...uncompiled.flatMap(({ text, reason }) => [`  ${text}`, `    ${reason}`]),
    "",
    `The draft passed its scenario of ${steps} steps. ${files.length > 0 ? `Wrote ${files.join(" and ")}.` : "Write both with --out FILE."}`,
  ];
}
