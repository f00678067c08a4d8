import { parsePolicyText, policyToYaml } from "../yaml/load.ts";
import { policyProblems } from "../../core/policy/validate/validate.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import { assemble, type ParsedInstruction } from "./assemble.ts";
import type { ProjectContext } from "./directive.ts";
import { readInstructions, type Unplaced } from "./instructions.ts";
import { testCommandsOf } from "./layout.ts";
import { runTrial } from "./trial.ts";

export interface CompileRequest extends Partial<ProjectContext> {
  instructions: string;
  /** How the scenario names the policy's file. */
  policyFile?: string;
}

export interface Compilation {
  policy: Policy;
  policyText: string;
  scenarioText: string;
  /** The number of steps in the scenario. All of them have passed. */
  steps: number;
  compiled: { text: string; made: string[]; notes: string[] }[];
  /** What is not enforced, in the order of the instructions. */
  uncompiled: Unplaced[];
}

const PREAMBLE = `# A draft by holdfast compile. Read it, then add authorities and the agent's credentials (holdfast keygen).
# The role starts wide, and holds only the limits that the instructions gave. Narrow it to what the agent needs.
`;

export function compilePolicy({
  instructions,
  policyFile = "policy.yaml",
  tools = [],
  ...rest
}: CompileRequest): Compilation {
  const project: ProjectContext = { tools, ...rest };
  const [testCommand = ""] = testCommandsOf(project.layout);
  const read = readInstructions(instructions, project);
  const reasons = new Map(read.flatMap((one) => ("reason" in one ? [[one as object, one.reason] as const] : [])));
  const standing = (): ParsedInstruction[] => read.filter((one): one is ParsedInstruction => !reasons.has(one));
  for (const instruction of standing()) {
    const [problem] = policyProblems(
      assemble([instruction], { ...project, tools: tools.filter(({ remote }) => remote) }).policy,
    );
    if (problem) reasons.set(instruction, `It would make the policy invalid: ${problem.message}.`);
  }

  for (;;) {
    const understood = standing();
    const assembly = assemble(understood, project);
    const policyText = PREAMBLE + policyToYaml(assembly.policy);
    const policy = parsePolicyText(policyText, { file: "the draft" });
    const { text: scenarioText, steps, failed } = runTrial(assembly, policy, { policyFile, testCommand });
    if (failed.size === 0) {
      const compiled = assembly.placed.map(({ text, made, notes }) => ({
        text,
        made: [...new Set(made)],
        notes: [...new Set(notes)],
      }));
      const uncompiled = read.flatMap((one) =>
        reasons.has(one) ? [{ text: one.text, reason: reasons.get(one) ?? "" }] : [],
      );
      return { policy, policyText, scenarioText, steps, compiled, uncompiled };
    }
    const broken = understood.filter((_, index) =>
      assembly.placed[index]?.examples.some((example) => failed.has(example)),
    );
    if (broken.length === 0) throw new HoldfastError("invalid", `The draft failed its own test ${[...failed][0]?.id}.`);
    for (const instruction of broken) {
      const permits = instruction.directives.some(({ mode }) => mode === "allow");
      reasons.set(
        instruction,
        permits
          ? "The draft does not admit this: a limit overrides it, or its effect is uncertain."
          : "What it became failed its own test.",
      );
    }
  }
}
