import type { Argument } from "./argument.ts";
import type { UncertainReason } from "./findings.ts";
import { reachHost } from "./hosts.ts";
import { type Access, resolve, touch } from "./paths.ts";
import type { Call, Role } from "./program.ts";

function pathRole(accesses: Access[], depth: "as the call" | "file" | "tree", dashIsStream = false): Role {
  return (path: Argument, call: Call): void => {
    if (dashIsStream && path.pattern === "-" && !path.unknown) return;
    touch(call, accesses, path, depth === "as the call" ? call.recursive : depth === "tree");
  };
}

export const text: Role = (): void => {};
/** Its name, size or entries are read, but not its bytes. */
export const listed = pathRole(["read"], "as the call");
export const input = pathRole(["contents"], "as the call", true);
export const inputFile = pathRole(["contents"], "file", true);
export const inputTree = pathRole(["contents"], "tree");
export const written = pathRole(["write"], "as the call");
export const outputFile = pathRole(["write"], "file", true);
export const outputTree = pathRole(["write"], "tree");
export const edited = pathRole(["contents", "write"], "as the call");
export const deleted = pathRole(["delete"], "as the call");
/** It is read, and then is gone from where it was. */
export const moved = pathRole(["contents", "delete"], "as the call");
export const host: Role = reachHost;

/** The program changes to this directory first. */
export const directory: Role = (path: Argument, call: Call): void => {
  call.cwd = resolve(path, call.cwd, call.analysis.workspace);
  call.belowTop = undefined;
};

export function doubted(reason: UncertainReason): (...context: [Argument, Call] | [Call]) => void {
  return (...context: [Argument, Call] | [Call]): void =>
    (context.length === 2 ? context[1] : context[0]).analysis.findings.doubt(reason);
}

export const code = doubted("inline_code");
export const unsupported = doubted("unknown_option");
/** A file that lists the paths to work on. */
export const pathList: Role = (path: Argument, call: Call): void => {
  inputFile(path, call);
  call.analysis.findings.doubt("unresolved_expansion");
};
