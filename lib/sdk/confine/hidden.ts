import { homedir } from "node:os";
import { join } from "node:path";
import type { Workspace } from "../local/workspace.ts";
import { commonGitFolder, otherWorktrees } from "../local/worktrees.ts";
import { ledgerFiles } from "./credentials.ts";
import { ancestorsOf, existing, isWithin, statOf } from "./folders.ts";
import type { ConfinedGate } from "./gate.ts";
import { homeEntries, toolPaths } from "./home.ts";
import { type ReadJudge, readJudge, type Refusal, RulesChanged } from "./read-judge.ts";
import { anyFileIn, Survey } from "./survey.ts";

/** How far down a folder that a rule names is looked into, where it is not the project's. */
const NAMED_DEPTH = 3;
const NEVER_WALKED = /^\/(?:tmp|usr|var|var\/tmp|(?:proc|sys|dev)(?:\/.*)?|)$/;

function isByRule(refusal: Refusal | undefined): boolean {
  return refusal === "forbidden";
}

/** The gate is asked about a folder by a file that might be in it, since a pattern for its files may match `**`. */
function questionOn(path: string): string {
  return statOf(path)?.isDirectory() ? anyFileIn(path) : path;
}

async function findHidden(workspace: Workspace, judge: ReadJudge): Promise<string[]> {
  const { root } = workspace;
  const [home = "/"] = existing([homedir()]);
  const projects = [root, ...otherWorktrees(root)];
  const needed = [...projects, ...existing([commonGitFolder(root)])];
  const tools = toolPaths(home, root);
  const holds = (path: string, some: string[]): boolean => some.some((one) => isWithin(path, one));
  const present = (paths: string[]): string[] =>
    paths.map((path) => workspace.absolute(path)).filter((path) => statOf(path));

  const survey = new Survey(root, judge.basis);
  const trees = projects.filter((tree) => !projects.some((other) => other !== tree && isWithin(other, tree)));
  for (const tree of trees) survey.walk(tree);
  const named = [...new Set(present(judge.named))].filter(
    (path) => !holds(path, [...needed, home]) && !NEVER_WALKED.test(path),
  );
  for (const path of named) survey.walk(path, NAMED_DEPTH);
  // The rules hold outside the project too, as for the .env of the project next to it.
  const nearby = [
    ...ancestorsOf(root).map((folder, place) => ({ folder, depth: place === 0 ? 1 : 0 })),
    { folder: home, depth: 2 },
    { folder: join(home, ".config"), depth: 1 },
  ].filter(({ folder }) => !NEVER_WALKED.test(folder));
  survey.glance(nearby);
  const { personal, settings } = homeEntries(home, { entered: [...needed, ...present(judge.scoped)], tools });

  const others = [...named, ...settings, ...personal];
  const answers = await survey.judge(judge, others.map(questionOn));
  const refusalOf = (path: string): Refusal | undefined => answers[questionOn(path)] ?? undefined;
  const byRule = [
    ...[...trees, ...named, ...nearby.map(({ folder }) => folder)].flatMap((tree) => survey.refusedIn(tree, isByRule)),
    // A folder of the project may hold files that the rule excepts, and the survey has told those apart.
    ...named.filter((path) => isByRule(refusalOf(path)) && !survey.hasReadableIn(path)),
    ...settings.filter((path) => isByRule(refusalOf(path))),
  ];
  const byScope = [...trees.flatMap((tree) => survey.refusedIn(tree, Boolean)), ...personal.filter(refusalOf)];
  // A link that a rule forbids hides what it leads to. One that is merely out of scope may lead to anything.
  const refused = existing([...byRule, ...byScope.filter((path) => !statOf(path)?.isSymbolicLink())]);
  const ledgers = [
    ...survey.ledgers,
    ...existing([judge.dataFolder]).filter((folder) => statOf(`${folder}/verifier.key`)),
  ];
  return [
    ...new Set([
      ...refused.filter((path) => !holds(path, [...needed, home])),
      ...survey.hardLinksTo(existing(byRule)),
      ...ledgers.flatMap((folder) => ledgerFiles(folder, [...needed, home])),
    ]),
  ].sort();
}

/** The files and folders that the policy keeps this agent from reading, and the gate's own. The gate judges each. */
export async function hiddenPaths(workspace: Workspace, gate: ConfinedGate): Promise<string[]> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await findHidden(workspace, await readJudge(workspace, gate));
    } catch (error) {
      if (!(error instanceof RulesChanged) || attempt === 3) throw error;
    }
  }
}
