import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";

/** A repository's names, relative to its root and joined by `/`. */
export interface Layout {
  files: string[];
  folders: string[];
}

const MAX_ENTRIES = 200_000;
const NOT_ITS_OWN =
  /^(?:\.git|\.hg|\.svn|node_modules|\.venv|venv|__pycache__|\.next|\.tox|\.mypy_cache|\.pytest_cache)$/;

/** Reads names only, never content, and follows no link. */
export async function readLayout(root: string): Promise<Layout> {
  const files: string[] = [];
  const folders = [""];
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error: unknown): never => {
      throw new HoldfastError("invalid", `Cannot list the repository ${root}: ${messageOf(error)}.`);
    });
    for (const entry of entries) {
      if (NOT_ITS_OWN.test(entry.name)) continue;
      (entry.isDirectory() ? folders : files).push(folder === "" ? entry.name : `${folder}/${entry.name}`);
    }
    if (files.length + folders.length > MAX_ENTRIES) {
      throw new HoldfastError(
        "too_large",
        `${root} holds more than 200,000 files. Name a smaller folder or a clean checkout.`,
      );
    }
  }
  return { files: files.sort(), folders: folders.slice(1).sort() };
}

const RUNNERS: [program: string, sign: RegExp][] = [
  ["pytest", /\.py$/],
  ["npm test", /(?:^|\/)package\.json$/],
  ["cargo test", /(?:^|\/)Cargo\.toml$/],
  ["go test", /(?:^|\/)go\.mod$/],
  ["mvn test", /(?:^|\/)pom\.xml$/],
  ["gradle test", /(?:^|\/)build\.gradle(?:\.kts)?$/],
  ["dotnet test", /\.csproj$/],
  ["rspec", /_spec\.rb$/],
];

/** The commands that run the tests. Where the layout shows none, the two commonest. */
export function testCommandsOf(layout: Layout | undefined): string[] {
  const found = RUNNERS.filter(([, sign]) => layout?.files.some((file) => sign.test(file))).map(([program]) => program);
  return found.length > 0 ? found : ["pytest", "npm test"];
}
