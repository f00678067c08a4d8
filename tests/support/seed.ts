import fc from "fast-check";

// The same inputs on every run, so that a failure is the change's and not the dice's. Set SEED to look further.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 1) });
