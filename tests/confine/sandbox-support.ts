import { confinementProblem } from "../../lib/sdk/confine/availability.ts";

const problem = confinementProblem();
if (problem !== undefined && process.env.CI) throw new Error(`CI must test confinement. ${problem}`);
if (problem !== undefined) console.warn(`Skipping the tests of confinement. ${problem}`);

export const canConfine = problem === undefined;
