import { confinementProblem } from "../../lib/sdk/confine/availability.ts";

const problem = confinementProblem();
if (problem !== undefined && process.env.CI) throw new Error(`CI must test confinement. ${problem}`);
if (problem !== undefined) console.warn(`Skipping the tests of confinement. ${problem}`);

export const canConfine = problem === undefined;

/** The words that run a command, as the same user, with a disk of 2 MB at this folder. */
export function withSmallDisk(folder, { uid = process.getuid(), gid = process.getgid() } = {}) {
  const script = `mkdir -p "$0"; mount -t tmpfs -o size=2m none "$0"; exec unshare --map-user=${uid} --map-group=${gid} "$@"`;
  return ["unshare", "-rm", "sh", "-ec", script, folder];
}
