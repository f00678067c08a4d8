import { expect, it, onTestFinished } from "vitest";
import { describeWithClients } from "./install.ts";
import { startMachine } from "./machine.ts";
import { CLAUDE, CODEX } from "./programs.ts";

describeWithClients("the clients' machine", () => {
  it("has the pinned clients, a bare environment, and no network but the test's servers", async () => {
    const machine = await startMachine();
    onTestFinished(() => machine.close());
    const run = async (...command) => (await machine.run(command, { cwd: machine.home })).stdout;
    expect(await run(...CLAUDE, "--version")).toContain("2.1.358");
    expect(await run(...CODEX, "--version")).toContain("0.177.3");

    const model = await machine.model((path) => ({ path }));
    const look = `fetch("${model}/a").then(async (answer) => console.log(JSON.stringify(
      [await answer.json(), Object.keys(os.networkInterfaces()), Object.keys(process.env).sort()])))`;
    expect(JSON.parse(await run(process.execPath, "-e", look))).toEqual([
      { path: "/a" },
      ["lo"],
      ["HOME", "LANG", "PATH", "PWD", "SHELL"],
    ]);
  });
});
