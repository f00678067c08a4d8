import { expect, test } from "vitest";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { dropProjections } from "../../lib/ledger/projections/tables.ts";
import { withdrawMotion } from "../../lib/services/motions/cast-vote.ts";
import { begin } from "../exceptions/support.ts";
import { dump, write } from "../projections/traffic.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { credentialOf } from "../support/ledger.ts";
import { answer, shell, SHOP, teamLedger } from "./support.ts";

describeOnEachDatabase("the review queue", (fresh) => {
  test("lets go of a request that is covered, withdrawn or used, and of no other", async () => {
    const { ledger } = await teamLedger(await fresh());
    const [act, next, elsewhere, worker] = [
      await begin(ledger, "a", { project: SHOP }),
      await begin(ledger, "b", { project: SHOP }),
      await begin(ledger, "c", { project: "other" }),
      await begin(ledger, "d", { project: SHOP, agent: "worker" }),
    ];
    const projected = () => caughtUp(ledger, { patience: Infinity });
    const [test, lint, once] = [await act(shell("mise test")), await act(shell("mise lint")), await act(write("ci/a"))];
    const covered = [await next(shell("mise test -v")), await act(shell("mise lint -q"))];
    const withdrawn = await act(write("ci/b"));
    const left = [
      await next(shell("mise lint")),
      await next(shell("mise test > ci/log")),
      await elsewhere(shell("mise test")),
      await worker(shell("mise test")),
    ];
    await projected();
    await answer(ledger, test.motion, "dev", { reach: "project" });
    await answer(ledger, lint.motion, "dev", { reach: "trajectory" });
    await answer(ledger, once.motion, "noor");
    await withdrawMotion(ledger, withdrawn.motion, credentialOf("planner"));
    const again = await act(write("ci/a"));
    await act(write("ci/a"), { exception: once.motion });
    // Naming somebody else's request settles nothing.
    expect((await act(shell("mise test"), { exception: left[3].motion })).standing).toBe(test.motion);
    await projected();

    const rows = await ledger.database.query(`SELECT "index", state FROM review_items`);
    const statesOf = (steps) => steps.map(({ index }) => rows.find((row) => row.index === index).state).join(" ");
    expect(statesOf([...covered, again, withdrawn])).toBe("decided decided decided withdrawn");
    expect(statesOf(left)).toBe("open open open open");
    const stepwise = await dump(ledger);
    await dropProjections(ledger.database);
    await projected();
    expect(await dump(ledger)).toEqual(stepwise);
  });
});
