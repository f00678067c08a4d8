import * as fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { contentOf, entryOf, fileAt, statOf } from "../../lib/sdk/confine/changes/disk.ts";
import { Run } from "../../lib/sdk/confine/runs.ts";
import { carryOut } from "../../lib/sdk/confine/settle.ts";
import { settleWaiting } from "../../lib/sdk/confine/waiting.ts";
import { Workspace } from "../../lib/sdk/local/workspace.ts";
import { scratch } from "../sdk/support.ts";

/** Each call that changes the disk takes one step. From `left` steps on, all fail if `isKilled`, and else one does. */
const fault = vi.hoisted(() => ({ left: Infinity, isKilled: false, log: [] }));

vi.mock("node:fs", async (original) => {
  const real = await original();
  const names = ["rename", "link", "symlink", "mkdir", "rmdir", "rm", "unlink", "chmod", "copyFile", "writeFile"];
  const failing =
    (name) =>
    (...args) => {
      if (fault.isKilled ? --fault.left < 0 : --fault.left === -1) throw new Error("The disk failed.");
      if (name === "renameSync") fault.log.push(`rename ${args[1]}`);
      return real[name](...args);
    };
  const fsyncSync = (descriptor) => {
    fault.log.push(`flush ${real.readlinkSync(`/proc/self/fd/${descriptor}`)}`);
    real.fsyncSync(descriptor);
  };
  return { ...real, fsyncSync, ...Object.fromEntries(names.map((name) => [`${name}Sync`, failing(`${name}Sync`)])) };
});
afterEach(() => vi.unstubAllEnvs());

const BEFORE = { edited: "old", gone: "old", "folder/a": "old", file: "old", kept: "old" };
const AFTER = { edited: "new", folder: "new", "file/b": "new", "made/c": "new", kept: "old" };
const PATHS = ["edited", "file", "file/b", "folder", "folder/a", "gone", "made", "made/c"];

function filesIn(root) {
  const names = fs.readdirSync(root, { recursive: true }).filter((name) => fs.statSync(join(root, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(root, name), "utf8")]));
}

/** A run whose changes are admitted, and whose process is about to apply them. */
function admittedRun() {
  const workspace = new Workspace(scratch(BEFORE));
  vi.stubEnv("XDG_STATE_HOME", scratch());
  const run = Run.begin(workspace, { url: "gate", agent: "coder", trajectory: "t", step: "s" }, [workspace.root]);
  const [{ folder, upper }] = run.state.layers;
  fs.cpSync(scratch(AFTER), upper, { recursive: true });
  const entryAt = (file, stat = statOf(file)) => stat && { ...entryOf(stat), content: contentOf(file, entryOf(stat)) };
  const changes = PATHS.map((path) => ({
    layer: 0,
    path,
    before: entryAt(fileAt(folder, path)),
    after: entryAt(fileAt(upper, path)),
  }));
  const measured = { action: { type: "changes", of: "s" }, changes, retimed: [] };
  run.saveChanges(measured);
  run.update({ stage: "admitted", admitted: "c", owner: undefined });

  const told = [];
  const connection = { url: "gate", callWith: async (_, bodyFor) => told.push(JSON.parse(await bodyFor()).action) };
  async function apply(withFault) {
    Object.assign(fault, withFault);
    const settled = await carryOut(run, measured, { connection, ask: async (action) => told.push(action) }).catch(
      () => undefined,
    );
    const isHit = fault.left < 0;
    fault.left = Infinity;
    return { settled, isHit };
  }
  return { workspace, told, apply, recover: () => settleWaiting({ workspace, connection }) };
}

describe.skipIf(process.platform !== "linux")("applying admitted changes", () => {
  it("is finished by the next call, wherever its process was killed", async () => {
    let left = 0;
    for (let isHit = true; isHit; left++) {
      const { workspace, apply, recover } = admittedRun();
      ({ isHit } = await apply({ left, isKilled: true }));
      await recover();
      expect(filesIn(workspace.root), `killed at ${left}`).toEqual(AFTER);
      expect(Run.list(workspace)).toEqual([]);
    }
    expect(left).toBeGreaterThan(25);
  });

  it("is whole or undone wherever the disk fails, and the gate is told of an undoing", async () => {
    const outcomes = new Set();
    for (let left = 0, isHit = true; isHit; left++) {
      const { workspace, told, apply, recover } = admittedRun();
      let settled;
      ({ isHit, settled } = await apply({ left, isKilled: false }));
      await recover();
      const isUndone = settled?.changes === "refused";
      expect(filesIn(workspace.root), `failed at ${left}`).toEqual(isUndone ? BEFORE : AFTER);
      expect(told).toMatchObject(isUndone ? [{ type: "result", of: "c", ok: false }, { discarded: true }] : []);
      outcomes.add(isUndone);
    }
    expect(outcomes.size).toBe(2);
  });

  it("flushes the new files and the journal before the project changes, and the project before it is done", async () => {
    const { workspace, apply } = admittedRun();
    const [{ folder, staging }] = Run.list(workspace);
    const log = (fault.log = []);
    await apply({});
    const [first, done] = [
      log.indexOf(`rename ${workspace.root}/${staging}/5.old`),
      log.lastIndexOf(`rename ${folder}/state.json`),
    ];
    const flushes = (...paths) => expect.arrayContaining(paths.map((path) => `flush ${path}`));
    expect(log.slice(0, Math.max(first, 0))).toEqual(
      flushes(`${workspace.root}/${staging}/0`, `${folder}/changes.json`, folder),
    );
    const last = log.indexOf(`rename ${workspace.root}/made/c`);
    expect(log.slice(last, done)).toEqual(flushes(workspace.root, `${workspace.root}/made`));
  });

  it("is undone if the person wrote one of the files after the crash, and keeps theirs", async () => {
    const { workspace, apply, recover } = admittedRun();
    await apply({ left: 19, isKilled: true });
    expect(Run.list(workspace)[0].state.stage).toBe("applying");
    fs.writeFileSync(join(workspace.root, "edited"), "mine");
    expect(await recover()).toEqual([expect.stringContaining("edited was changed meanwhile")]);
    expect(filesIn(workspace.root)).toEqual({ ...BEFORE, edited: "mine" });
  });

  /** A run that was killed as soon as the project looked like this. */
  async function killedWhen(isReached) {
    for (let left = 0; ; left++) {
      const killed = admittedRun();
      expect((await killed.apply({ left, isKilled: true })).isHit).toBe(true);
      if (isReached(filesIn(killed.workspace.root))) return killed;
    }
  }

  it("names what an undoing had to leave", async () => {
    const { workspace, recover } = await killedWhen(({ edited }) => edited === "new");
    for (const name of ["edited", "folder"]) fs.writeFileSync(join(workspace.root, name), "mine");
    expect(await recover()).toEqual([expect.stringContaining("Only edited, folder, folder/a could not be put back")]);
    expect(filesIn(workspace.root)).toEqual({ edited: "mine", folder: "mine", gone: "old", file: "old", kept: "old" });
  });

  it("touches nothing more, and says so, if git clean took the staging folder after the crash", async () => {
    const { workspace, told, recover } = await killedWhen(({ edited }) => edited === "new");
    fs.rmSync(join(workspace.root, Run.list(workspace)[0].staging), { recursive: true });
    const files = filesIn(workspace.root);
    expect(await recover()).toEqual([expect.stringContaining("may be applied only in part")]);
    expect([filesIn(workspace.root), Run.list(workspace)]).toEqual([files, []]);
    expect(told).toMatchObject([{ type: "result", ok: false }]);
  });

  it("applies no bytes that a power cut lost before they were staged", async () => {
    const { workspace, recover } = admittedRun();
    fs.writeFileSync(join(Run.list(workspace)[0].state.layers[0].upper, "edited"), "");
    expect(await recover()).toEqual([expect.stringContaining("no longer what was measured")]);
    expect(filesIn(workspace.root)).toEqual(BEFORE);
  });
});
