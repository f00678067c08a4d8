import fc from "fast-check";
import { expect, it } from "vitest";
import { PersistentMap } from "../../lib/core/records/persistent.ts";

const inOrder = (map) => [...map].sort(([a], [b]) => Number(a.slice(1)) - Number(b.slice(1)));

it("agrees with copied Maps, in every state that it has passed through", () => {
  const change = fc.record({ back: fc.nat(3), key: fc.nat(120), value: fc.option(fc.nat(), { freq: 3 }) });
  fc.assert(
    fc.property(fc.array(change, { minLength: 100, maxLength: 400 }), (changes) => {
      const states = [[PersistentMap.empty(), new Map()]];
      for (const { back, key, value } of changes) {
        const [ours, plain] = (back === 0 && states.at(-2)) || states.at(-1);
        const copy = new Map(plain);
        if (value === null) copy.delete(`m${key}`);
        else copy.set(`m${key}`, value);
        states.push([value === null ? ours.without(`m${key}`) : ours.with(`m${key}`, value), copy]);
      }
      for (const [ours, plain] of states) {
        expect(JSON.stringify([ours.size, [...ours], ours.get("m7")])).toBe(
          JSON.stringify([plain.size, inOrder(plain), plain.get("m7")]),
        );
      }
    }),
    { seed: 13, numRuns: 30 },
  );
});

it("stays balanced when keys come and go in order, where a list would overflow the stack", () => {
  let map = PersistentMap.empty();
  for (let at = 0; at < 50_000; at++) map = map.with(`m${at}`, at);
  for (let at = 49_999; at > 1; at--) map = map.without(`m${at}`);
  expect([...map.values()]).toEqual([0, 1]);
});
