// A scope seldom names toolchains, and commands cannot run without them. So in HOME it hides only the person's own files.
import { dirname, join } from "node:path";
import { entriesOf, existing, isWithin, statOf } from "./folders.ts";

const TOOL_FOLDERS = new Set([
  "bin",
  "lib",
  "opt",
  "sdk",
  "go",
  "snap",
  "node_modules",
  "perl5",
  "R",
  "Android",
  "nltk_data",
]);

/** The places in HOME that the environment points programs to, and where the programs on the PATH really are. */
export function toolPaths(home: string, root: string): string[] {
  const { PATH = "", PWD: _here, OLDPWD: _before, INIT_CWD: _start, ...others } = process.env;
  const named = [PATH, ...Object.values(others)].flatMap((value) => value?.split(":") ?? []);
  const programFolders = existing(PATH.split(":")).filter((folder) => isWithin(home, folder));
  const links = programFolders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? [join(folder, entry.name)] : [])),
  );
  const inHome = named.filter((path) => isWithin(home, path));
  return existing([
    ...inHome,
    ...links,
    process.execPath,
    process.argv[1],
    join(root, "node_modules"),
    join(root, ".venv/bin/python"),
  ]);
}

function isToolchain(path: string, name: string): boolean {
  return TOOL_FOLDERS.has(name) || (statOf(join(path, "bin")) !== undefined && !statOf(join(path, ".git")));
}

/**
 * The entries of HOME to put to the gate. `personal` ones are hidden for any refusal, and `settings`, whose names
 * start with a dot, only by a rule. Folders that lead to one of `entered`, such as the project, are looked into.
 */
export function homeEntries(
  home: string,
  { entered, tools }: { entered: string[]; tools: string[] },
): Record<"personal" | "settings", string[]> {
  const found = { personal: [] as string[], settings: [] as string[] };
  function visit(folder: string): void {
    // What lies around a project in its repository, such as a shared node_modules, is part of its build.
    const isRepository = folder !== home && statOf(join(folder, ".git")) !== undefined;
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name);
      if (entered.includes(path) || !(entry.isFile() || entry.isDirectory())) continue;
      const isSetting = entry.name.startsWith(".") || isRepository;
      if (entered.some((one) => isWithin(path, one))) {
        if (!isSetting) visit(path);
      } else if (tools.some((tool) => isWithin(path, tool))) continue;
      else found[isSetting || isToolchain(path, entry.name) ? "settings" : "personal"].push(path);
    }
  }
  if (dirname(home) !== home) visit(home);
  return found;
}
