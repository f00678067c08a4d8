import { expect, test } from "vitest";
import { Admission, LIMITS } from "../../lib/server/api/admission.ts";

const MIB = 2 ** 20;
const times = (count, make) => Array.from({ length: count }, (_, place) => make(place));
const refusal = (code) => expect.objectContaining({ code });

test("a full server still takes a vote, and an agent that asks little, up to a ceiling", () => {
  const admission = new Admission();
  times(LIMITS.server.requests, (place) => admission.enter({ stranger: `address ${place % 8}` }, false));
  expect(() => admission.enter({ stranger: "address 0" }, false)).toThrow(refusal("busy"));
  expect(() => admission.enter({ stranger: "another" }, false)).toThrow(refusal("unavailable"));
  times(LIMITS.modest.requests, () => admission.enter({ agent: "quiet" }, false));
  expect(() => admission.enter({ agent: "quiet" }, false)).toThrow(refusal("unavailable"));
  const vote = (place) => admission.enter({ stranger: `voter ${place}` }, true);
  times(LIMITS.ceiling.requests - admission.total.requests, vote);
  expect(() => vote(-1)).toThrow(refusal("unavailable"));
});

test("the longest silent upload gives way, and every byte is given back", () => {
  const admission = new Admission();
  const cut = [];
  const upload = (name) => {
    const pass = admission.enter({ stranger: "proxy" }, false);
    admission.startUpload(pass, ({ code }) => cut.push([name, code]));
    admission.receive(pass, 7 * MIB);
    return pass;
  };
  const passes = times(4, upload);
  admission.receive(passes[0], 1);
  passes.push(upload("new"));
  expect([cut, admission.total]).toEqual([[[1, "busy"]], { requests: 4, bytes: 28 * MIB + 1 }]);
  admission.reassign(passes[0], { agent: "planner" });
  for (const pass of [...passes, ...passes]) admission.leave(pass);
  expect(admission.total).toEqual({ requests: 0, bytes: 0 });
});

test("a sender's backlog waits outside the writer, so another's request starts ahead of it", async () => {
  const admission = new Admission();
  const started = [];
  const send = (agent, bytes) => {
    const pass = admission.enter({ agent }, agent === "vote");
    admission.receive(pass, bytes);
    return admission.inTurn(pass, async () => void started.push(agent));
  };
  await Promise.all([...times(100, () => send("flood", MIB / 8)), send("quiet", 100), send("vote", 100)]);
  expect([started.indexOf("vote"), started.indexOf("quiet"), started.length]).toEqual([0, 2, 102]);
});
