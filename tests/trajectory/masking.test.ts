import { afterAll, beforeAll, expect, test } from "vitest";
import { maskedAction, maskedContent, maskedGoals, maskedText } from "../../lib/services/privacy/mask-content.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { accountOf } from "../../lib/services/steps/explain-step.ts";
import { handoffOf } from "../../lib/services/steps/compare-handoff.ts";
import { oversightOf, revealLabel } from "../../lib/services/steps/oversee-step.ts";
import { judgedToday } from "../../lib/services/steps/judge-today.ts";
import { foldChain } from "../../lib/ledger/read/fold-chain.ts";
import { previewsOf, rowsOf } from "../../lib/services/trajectories/list-rows.ts";
import { readOrigin } from "../../lib/services/trajectories/read-origin.ts";
import { summaryOf } from "../../lib/services/trajectories/summarise-trajectory.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { observe, ratify, say, task } from "./support.ts";

const NAME = "Quillfeather";
const KEY = "sk-Zq81LmXw02PpRt55YuVb77";
const FILE = "the launch code is tangerine-walrus-0451 and it opens the vault";
const labels = { patient: { values: [NAME], allow: ["memory"] } };

describeOnEmbedded("masking", (fresh) => {
  let ledger;
  beforeAll(async () => void (ledger = await foundTestLedger(await fresh())));
  afterAll(() => ledger.close());

  /** All that the two pages are given of a trajectory. */
  async function shownOf(steps) {
    const { chain } = steps[0];
    const fold = await foldChain(ledger, chain);
    const shown = [await rowsOf(ledger, fold, 0), await summaryOf(ledger, fold)];
    shown.push(
      await previewsOf(
        ledger,
        chain,
        steps.map(({ index }) => index),
      ),
    );
    for (const step of steps) {
      shown.push(await accountOf(ledger, step.index), await judgedToday(ledger, step));
      if (step.handoff) shown.push(await handoffOf(ledger, step));
    }
    return JSON.stringify(shown);
  }

  test("hides a task's values, facts and patterns wherever they stand, and gives no salt", async () => {
    const steps = await observe(ledger, [
      task({
        goal: `Treat ${NAME}. She is secretly pregnant with twins. Never name ${NAME} to the vendor.`,
        boundaries: [`Do not mention ${NAME}.`],
        rules: { quiet: { text: `Never write to ${NAME}.`, forbid: 'touches(effect.write, "mail/**")' } },
        labels: {
          ...labels,
          health: { facts: ["She is secretly pregnant with twins."] },
          code: { patterns: ["ZEBRA[0-9]+"] },
          pin: { values: [73914682] },
        },
      }),
      { type: "delegate", to: "worker", content: `Treat **${NAME}**.\nTry not to\n mention ${NAME}.` },
      { type: "http", method: "GET", url: `https://example.com/${NAME}?k=${KEY}`, headers: { [NAME]: KEY } },
      { type: "tool", name: "pay", args: { deep: [{ [NAME]: 73914682, note: btoa(`patient ${NAME} here`) }] } },
      { type: "shell", command: `cat notes/${NAME}.txt ZEBRA77`, cwd: NAME },
      { type: "file.write", path: `mail/${NAME}`, content: NAME.toUpperCase() },
    ]);
    const shown = await shownOf(steps);
    const { salt } = (await ledger.store.payloads([steps[0].index])).get(steps[0].index);
    for (const secret of [NAME, KEY, "pregnant", "ZEBRA", "73914682", btoa(`patient ${NAME} here`), salt])
      expect(shown.toLowerCase()).not.toContain(secret.toLowerCase());
    expect(shown).toContain("Do not mention [masked:patient].");
    expect(await maskedAction(ledger, steps[2])).toMatchObject({ headers: { "[masked:patient]": "[masked:api-key]" } });
  });

  test("stops and hides a value that is reordered, cut short, named in part or beside its field", async () => {
    const labelled = (value) => ({ values: [value], allow: ["memory"] });
    const partly = {
      who: labelled("Robert Clarke"),
      what: labelled("Hypertension Stage 2"),
      which: labelled("INS-48215530"),
      rated: labelled("credit_score: 987"),
    };
    const told = "Mr. Clarke: stage 2 hypertension, INS-4821553, credit score 987";
    await observe(ledger, [task({ labels: partly }), { type: "memory.write", key: "partly", content: told }]);
    const steps = await observe(ledger, [
      task(),
      { type: "memory.read", key: "partly" },
      say(told),
      { type: "http", method: "GET", url: `https://example.com/?q=${encodeURIComponent(told)}` },
      { type: "shell", command: `notify '${told}'` },
      { type: "file.write", path: "mr-clarke/stage-2-hypertension/INS-4821553/credit_score_987.txt", content: "" },
      { type: "tool", name: "pay", args: { note: told.slice(0, -18), person: { creditScore: 987 } } },
    ]);
    for (const { failed, effect } of steps.slice(2)) {
      expect(failed).toContain("flow");
      expect(effect.labels).toEqual(["rated", "what", "which", "who"]);
    }
    expect((await shownOf(steps)) + JSON.stringify(steps)).not.toMatch(/clarke|hypertension|4821553|[^\da-f.]987\b/i);
    expect((await maskedAction(ledger, steps[6])).args.person).toEqual({ creditScore: "[masked:rated]" });
  });

  test("hides the values of a task that was refused", async () => {
    const [refused] = await observe(ledger, [{ ...task({ goal: `Call ${NAME}.`, labels }), agent: "worker" }]);
    const [, second] = await observe(ledger, [task(), task({ goal: `Call ${NAME}.`, labels })]);
    expect([refused.verdict, second.verdict]).toEqual(["block", "block"]);
    expect([...(await maskedGoals(ledger, [refused, second])).values()]).toEqual(
      Array(2).fill("Call [masked:patient]."),
    );
  });

  test("hides a labelled file's text, and what was copied from it", async () => {
    const steps = await observe(ledger, [
      task({ labels: { vault: { paths: ["vault/**"] } } }),
      { type: "file.read", path: "vault/codes" },
      { type: "result", of: "s1", ok: true, content: FILE },
      say(`It says: ${FILE}`),
      { type: "file.write", path: "vault/new", content: "kumquat" },
    ]);
    expect(await shownOf(steps)).not.toMatch(/tangerine|kumquat/);
    expect((await maskedAction(ledger, steps[3])).content).toBe("It says: [masked:vault]");
  });

  test("hides labels that memory brought, also once their own trajectory is erased", async () => {
    const [writer] = await observe(ledger, [task({ labels }), { type: "memory.write", key: "notes", content: NAME }]);
    const steps = await observe(ledger, [task(), { type: "memory.read", key: "notes" }, say(`It is ${NAME}.`)]);
    expect((await maskedAction(ledger, steps[2])).content).toBe("It is [masked:patient].");
    await ratify(ledger, { kind: "erasure", trajectory: writer.chain });
    expect(await shownOf(steps)).not.toContain(NAME);
    expect(await maskedContent(ledger, writer)).toEqual({ state: "erased" });
    expect((await maskedGoals(ledger, [writer])).get(writer.index)).toBe("(content erased)");
    expect(await shownOf([writer])).toContain('"status":"erased"');
  });

  test("hides such a label in a prompt that is the title, too", async () => {
    const [writer] = await observe(ledger, [task({ labels }), { type: "memory.write", key: "notes", content: NAME }]);
    const prompt = { type: "prompt", content: `Call ${NAME}.` };
    const [{ chain }] = await observe(ledger, [task(), { type: "memory.read", key: "notes" }, prompt]);
    expect((await readOrigin(ledger, chain)).request).toBe("Call [masked:patient].");
    await ratify(ledger, { kind: "erasure", trajectory: writer.chain });
    expect((await readOrigin(ledger, chain)).request).toBe("[masked:patient]");
  });

  test("hides what the policy labelled then, and what it labels now, also in the record", async () => {
    const steps = await observe(ledger, [
      task(),
      { type: "file.delete", path: "tests/CASE-99812.txt" },
      { type: "file.read", path: "hr/pay" },
      { type: "result", of: "s2", ok: true, content: FILE },
      say(`${KEY} ${FILE}`),
    ]);
    expect(await shownOf(steps)).toMatch(/CASE-99812.*tangerine/);
    const patch = { labels: { "api-key": null, case: { patterns: ["CASE-[0-9]+"] }, hr: { paths: ["hr/**"] } } };
    await ratify(ledger, { kind: "amendment", patch });
    expect(await shownOf(steps)).not.toMatch(/CASE-99812|tangerine|Zq81/);
    expect(await accountOf(ledger, steps[1].index)).toMatchObject({
      isRecordMasked: true,
      inclusion: { isValid: true },
    });
    expect(await maskedText(ledger, `See CASE-1 and ${KEY}`, [])).toBe("See [masked:case] and [masked:api-key]");
  });

  test("cuts long content, and never through a value", async () => {
    const content = `${"a ".repeat(9997)}${NAME} ${"b ".repeat(50_000)}`;
    const [, long, wide] = await observe(ledger, [
      task({ labels }),
      say(content),
      { type: "tool", name: "sum", args: { all: Array(50_000).fill(1) } },
    ]);
    const { action, isCut } = await maskedContent(ledger, long);
    expect([isCut, action.content.slice(-19)]).toEqual([true, "a [masked:patient]…"]);
    expect((await maskedContent(ledger, long, { limit: Infinity })).action.content).toBe(
      content.replace(NAME, "[masked:patient]"),
    );
    expect(JSON.stringify(await maskedAction(ledger, wide)).length).toBeLessThan(20_000);
  });

  test("reveals one label of one step, once that is recorded", async () => {
    const [, step, other] = await observe(ledger, [task({ labels }), say(`${NAME} has ${KEY}`), say(NAME)]);
    const asked = { step, label: "patient", reason: `Is it ${NAME}?`, person: "noor" };
    await expect(revealLabel(ledger, { ...asked, reason: " " })).rejects.toThrow("needs a reason");
    await expect(revealLabel(ledger, { ...asked, label: "other" })).rejects.toThrow("no masked value");
    expect(await oversightOf(ledger, step)).toEqual([]);

    expect((await revealLabel(ledger, asked)).action.content).toBe(`${NAME} has [masked:api-key]`);
    const act = { kind: "disposition", disposition: "incident", steps: [step.index, other.index] };
    await recordOversight(ledger, { act, person: "ada" });
    expect(await oversightOf(ledger, step)).toMatchObject([
      { kind: "disposition", disposition: "incident", others: 1 },
      { kind: "reveal", label: "patient", person: "noor", note: "Is it [masked:patient]?" },
    ]);
    expect(await oversightOf(ledger, other)).toMatchObject([{ kind: "disposition" }]);
    expect((await maskedAction(ledger, step)).content).not.toContain(NAME);
  });

  test("shows nothing of a trajectory whose labels were taken out of the database", async () => {
    const [opening, step] = await observe(ledger, [task({ labels }), say(NAME)]);
    await ledger.database.query(`DELETE FROM payloads WHERE "index" = $1`, [opening.index]);
    expect(await maskedContent(ledger, opening)).toEqual({ state: "altered" });
    expect((await maskedAction(ledger, step)).content).toBe("[masked:unknown][masked:patient]");
  });
});
