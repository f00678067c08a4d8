import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { run } from "./run.mjs";

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));

const IS_PRESENT = {
  bubblewrap: () => onPath("bwrap"),
  chromium: () =>
    Boolean(process.env.HOLDFAST_CHROMIUM || process.env.CHROMIUM) ||
    ["chromium", "chromium-browser", "google-chrome"].some(onPath),
  curl: () => onPath("curl"),
  "fonts-inter": () => existsSync("/usr/share/fonts/opentype/inter"),
  "fonts-liberation": () => existsSync("/usr/share/fonts/truetype/liberation"),
  git: () => onPath("git"),
  python3: () => onPath("python3"),
  postgresql: () => onPath("initdb") || existsSync("/usr/lib/postgresql"),
};

/** Installs Debian's package if the program is missing and we are root. Says whether the program is there now. */
export function provide(name) {
  if (IS_PRESENT[name]()) return true;
  if (process.getuid?.() !== 0 || !onPath("apt-get")) return false;
  console.error(`Installing ${name} with apt-get…`);
  const options = { env: { DEBIAN_FRONTEND: "noninteractive" }, quiet: true };
  run("apt-get", ["update"], options);
  run("apt-get", ["install", "--yes", "--no-install-recommends", name], options);
  return IS_PRESENT[name]();
}
