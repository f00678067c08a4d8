import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../core/records/errors.ts";
import { NO_ENVIRONMENT } from "./environment.ts";
import { ancestorsOf, existing, isWithin, removeTree, stateFolder, textOf } from "./folders.ts";

const INSTALL = "Install bubblewrap 0.11 or later (on Debian: sudo apt-get install bubblewrap).";

/** What every sandbox starts with. The command gets no privilege, and sees no other process and no network. */
export const ISOLATION = [
  ...["--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--cap-drop", "ALL"],
  ...["--die-with-parent", "--new-session", "--as-pid-1", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

/** A confined command may leave a program in a project, and package managers put such folders on the PATH. */
function isInProject(program: string, projects: string[]): boolean {
  const holdsHome = (folder: string): boolean => isWithin(folder, homedir());
  const isProject = (folder: string): boolean => projects.includes(folder) || existsSync(join(folder, ".git"));
  return ancestorsOf(program).some(
    (folder) => folder.endsWith("/node_modules") || (!holdsHome(folder) && isProject(folder)),
  );
}

/** The first program of that name on the PATH that may be run unconfined. */
export function findProgram(name: string, projects: string[] = [process.cwd()]): string | undefined {
  for (const folder of existing((process.env.PATH ?? "").split(":"))) {
    const program = join(folder, name);
    if (existsSync(program) && (/^\/(?:usr\/)?s?bin$/.test(folder) || !isInProject(program, projects))) return program;
  }
  return undefined;
}

/** What to do about bubblewrap's complaint. `setting` reads a file of /proc/sys. */
export function adviceOn(complaint: string, setting: (name: string) => string): string {
  if (/Unknown option/.test(complaint)) return `This bubblewrap is too old to make overlays. ${INSTALL}`;
  if (/overlay/i.test(complaint)) {
    const needs = "That needs Linux 5.13 or later, and a file system such as ext4, XFS or Btrfs";
    return `No overlay can be kept in ${stateFolder()} (${complaint}). ${needs}: set XDG_STATE_HOME to a folder on one.`;
  }
  if (setting("kernel/apparmor_restrict_unprivileged_userns") === "1") {
    return "AppArmor keeps bubblewrap from making user namespaces. Give bwrap an AppArmor profile that allows `userns`, such as bwrap-userns-restrict from the apparmor-profiles package.";
  }
  if (setting("kernel/unprivileged_userns_clone") === "0") {
    return "User namespaces are switched off. Run: sudo sysctl kernel.unprivileged_userns_clone=1";
  }
  if (setting("user/max_user_namespaces") === "0") {
    return "User namespaces are switched off. Run: sudo sysctl user.max_user_namespaces=15000";
  }
  return `bubblewrap cannot make a sandbox here (${complaint}). In a container, allow user namespaces and mounts.`;
}

/** Starts a real sandbox, and gives bubblewrap's complaint if that fails. */
function trySandbox(bubblewrap: string): string | undefined {
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(join(stateFolder(), "probe-"));
  try {
    const [lower, upper, work] = [join(folder, "lower"), join(folder, "upper"), join(folder, "work")];
    for (const one of [lower, upper, work]) mkdirSync(one);
    const args = [...ISOLATION, "--overlay-src", lower, "--overlay", upper, work, lower, "/bin/sh", "-c", ":"];
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const { status, stderr, error } = spawnSync(bubblewrap, args, {
      env: NO_ENVIRONMENT,
      encoding: "utf8",
      timeout: 30_000,
    });
    return status === 0 ? undefined : (error?.message ?? (stderr.trim().split("\n")[0] || `status ${status}`));
  } finally {
    removeTree(folder);
  }
}

function proofFile(): string {
  return join(stateFolder(), "probe.passed");
}

/** Has the next call of `confinementProblem` try a sandbox again. */
export function forgetProbe(): void {
  rmSync(proofFile(), { force: true });
}

/**
 * Undefined if commands can be confined here; else a sentence that says why not and what to do. A sandbox is tried
 * once for each boot and each bubblewrap. A failure is never remembered, so a repair counts at once.
 */
export function confinementProblem(): string | undefined {
  if (process.platform !== "linux") return "Commands can be confined only on Linux. Use a Linux machine, or WSL 2.";
  const bubblewrap = findProgram("bwrap");
  if (bubblewrap === undefined) return `bubblewrap (bwrap) is not on the PATH. ${INSTALL}`;
  const setting = (name: string): string => textOf(`/proc/sys/${name}`).trim();
  try {
    const proof = [bubblewrap, statSync(bubblewrap).ctimeMs, setting("kernel/random/boot_id")].join("\n");
    if (textOf(proofFile()) === proof) return undefined;
    const complaint = trySandbox(bubblewrap);
    if (complaint !== undefined) return adviceOn(complaint, setting);
    writeFileSync(proofFile(), proof);
    return undefined;
  } catch (error) {
    return `Confinement needs to write in ${stateFolder()} (${messageOf(error)}). Set XDG_STATE_HOME to a writable folder.`;
  }
}
