import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { expectAccessibleInEveryLook } from "./support/accessible.ts";
import { newPasskey, withAuthenticator } from "./support/passkey.ts";
import { BASE_POLICY } from "./support/policy.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const BIN = resolve(import.meta.dirname, "../bin/holdfast.js");
const passkey = newPasskey();
let server: TestServer;

test.beforeAll(async () => {
  const people = {
    ...BASE_POLICY.people,
    dana: { name: "Dana Example", access: "viewer" as const, keys: [passkey.key] },
  };
  const coder = { scope: { read: ["**"], write: ["src/**"], run: ["*"] } };
  const roles = { ...BASE_POLICY.roles, coder, reader: { scope: { read: ["**"] } } };
  const enrolment = { coder: { who: "everyone" as const, most: 1 }, reader: { who: ["dana"], lifetime: "3d" } };
  server = await startServer({ policy: { people, roles, enrolment } });
});
test.afterAll(() => server.stop());

/** The real command line, with a home of its own. */
function laptop(name: string) {
  const options = { cwd: server.dataDir, env: { PATH: process.env.PATH, HOME: join(server.dataDir, name) } as never };
  return {
    run: (...args: string[]) => promisify(execFile)(process.execPath, [BIN, ...args], options),
    async login() {
      const child = spawn(process.execPath, [BIN, "login", server.url, "--name", name, "--no-browser"], options);
      let output = "";
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
      const ended = once(child, "close").then(() => output);
      await expect.poll(() => output, { timeout: 30_000 }).toContain("Waiting");
      return { link: /http\S+enrol\S+/.exec(output)![0], code: /the code (\S+)\./.exec(output)![1]!, ended };
    },
  };
}

test("a viewer enrols a laptop with a passkey, replaces it when it is lost, and denies a stranger's", async ({
  page,
}) => {
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const lookAt = (name: string) => expectAccessibleInEveryLook(page, name, { allow: /logins\/BCDFG/ });
  async function sign(): Promise<string> {
    await expect(page.getByRole("button", { name: "Sign and enrol" })).toBeDisabled();
    await page.getByLabel("I started this login").check();
    await press("Sign and enrol");
    return (await page.getByText(/^Enrolled as/).innerText()).split(" ").at(-1)!;
  }
  await withAuthenticator(page, passkey);
  const [air, pro] = [laptop("danas-air"), laptop("danas-pro")];
  const first = await air.login();
  await signInAs(page, server, "dana", "/enrol?code=BCDFG-HJKLM");
  await expect(page.getByText("No login has the code BCDFG-HJKLM")).toBeVisible();
  await page.getByLabel("The code that it shows").fill(first.code.toLowerCase());
  await press("Continue");
  await expect(page.getByText(first.code, { exact: true })).toBeVisible();
  await lookAt("enrol");
  const lost = await sign();
  expect(await first.ended).toContain(`Enrolled as ${lost}, owned by dana, in role coder.`);
  expect((await air.run("exec", "--", "echo", "hello")).stdout).toBe("hello\n");

  await page.getByRole("link", { name: "See the agent" }).click();
  await expect(page.getByText("danas-air")).toBeVisible();
  await lookAt("enrolled-agent");
  await visit(page, `${server.url}/agents`);
  await expect(page.getByRole("row", { name: lost })).toContainText(/Dana Example.*Expires in/s);

  const second = await pro.login();
  await visit(page, second.link);
  await expect(page.getByText("You have no place left for this role.")).toBeVisible();
  await lookAt("enrol-full");
  await press(`End ${lost}`);
  await press("End it for good");
  expect(await sign()).not.toBe(lost);
  await second.ended;
  await expect(air.run("exec", "--", "echo", "hello")).rejects.toThrow(/has ended.*holdfast login/);

  const third = await laptop("stranger").login();
  await visit(page, third.link);
  await press("Deny");
  await expect(page.getByText("This login was denied")).toBeVisible();
  expect(await third.ended).toContain("Nothing was enrolled.");

  await visit(page, `${server.url}/policy?tab=enrolment`);
  await expect(page.getByRole("row", { name: "reader" })).toContainText("3 days");
  await expect(page.getByText("Version 1", { exact: true }).first()).toBeVisible();
  await lookAt("policy-enrolment");

  await page.context().clearCookies();
  await signInAs(page, server, "ada", "/agents");
  await expect(page.getByRole("row", { name: lost })).toContainText("Ended");
  await lookAt("enrolled-agents");
  await visit(page, `${server.url}/evidence/report`);
  await expect(page.getByRole("table", { name: "Enrolled agents" })).toContainText(`${lost} (danas-air)`);
});
