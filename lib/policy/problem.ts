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

function describeKey(key: string | number, at: number): string {
  if (typeof key === "number") return `[${key}]`;
  return (at === 0 ? "" : ".") + (/^[\w:@.-]{1,128}$/.test(key) ? key : JSON.stringify(key.slice(0, 40)));
}

/** As in `roles.lead.scope.read[2]: a pattern cannot be empty`. */
export function describeProblem({ path, message }: Problem): string {
  return path.length === 0 ? message : `${path.map(describeKey).join("")}: ${message}`;
}
