import { HoldfastError } from "../../records/errors.ts";

export type Path = (string | number)[];

/** Something wrong with a document, and the keys that lead to it. */
export interface Problem {
  path: Path;
  message: string;
}

export function within(path: Path, problems: readonly Problem[]): Problem[] {
  return problems.map((problem: Problem): Problem => ({ ...problem, path: [...path, ...problem.path] }));
}

/** A problem if there is a message, for checks that answer with one or with nothing. */
export function problemAt(path: Path, message: string | false | undefined): Problem[] {
  return message ? [{ path, message }] : [];
}

/** A key that does not look like a name may be an address, a secret, or hostile to a terminal. */
function describeKey(key: string | number, at: number): string {
  if (typeof key === "number") return `[${key}]`;
  return (at === 0 ? "" : ".") + (/^[\w:. /-]{1,40}$/.test(key) ? key : "(…)");
}

export function describePath(path: Path): string {
  return path.map(describeKey).join("");
}

/** As in `roles.lead.scope.read[2]: a pattern cannot be empty`. */
export function describeProblem({ path, message }: Problem): string {
  return path.length === 0 ? message : `${describePath(path)}: ${message}`;
}

const MOST_LISTED = 50;

/** The error for a document with problems. Its details hold them as data. */
export function refusal<Kind extends Problem>(
  subject: string,
  problems: readonly Kind[],
  describe: (problem: Kind) => string,
): HoldfastError {
  const lines = problems.slice(0, MOST_LISTED).map(describe);
  if (problems.length > MOST_LISTED) lines.push(`and ${problems.length - MOST_LISTED} more`);
  const message = lines.length === 1 ? `${subject}: ${lines.join()}` : [`${subject}:`, ...lines].join("\n  ");
  return new HoldfastError("invalid", message, { problems });
}
