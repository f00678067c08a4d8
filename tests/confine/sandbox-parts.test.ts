import { describe, expect, it } from "vitest";
import { standingRefusal, upstreamFor } from "../../lib/sdk/confine/addresses.ts";
import { adviceOn } from "../../lib/sdk/confine/availability.ts";
import { onlyMirrors, withoutCredentials } from "../../lib/sdk/confine/settings.ts";

it.each([
  ["bwrap: Unknown option --overlay-src", {}, /too old.*0\.11/],
  ["bwrap: Can't make overlay mount", {}, /set XDG_STATE_HOME/],
  [
    "bwrap: setting up uid map: Permission denied",
    { "kernel/apparmor_restrict_unprivileged_userns": "1" },
    /AppArmor profile/,
  ],
  [
    "bwrap: No permissions to create new namespace",
    { "kernel/unprivileged_userns_clone": "0" },
    /unprivileged_userns_clone=1/,
  ],
  ["bwrap: Creating new namespace failed", { "user/max_user_namespaces": "0" }, /max_user_namespaces=/],
  ["bwrap: Can't mount proc", {}, /Can't mount proc.*In a container/],
])("says what to do about %s", (complaint, settings, advice) => {
  expect(adviceOn(complaint, (name) => settings[name] ?? "")).toMatch(advice);
});

// These only compare text: nothing is looked up or connected to.
it.each([
  ["a public host", { addresses: ["192.0.2.1"] }, undefined],
  ["a link-local address", { addresses: ["192.0.2.1", "169.254.1.1"] }, "it is a link-local or cloud metadata address"],
  ["a name for this machine", { addresses: ["127.0.0.1"], port: 8443 }, "that name leads to this machine"],
  ["a gate on another machine", { host: "gate.invalid", addresses: [] }, "it is the gate itself"],
])("judges %s whatever the policy admits", (_, destination, refusal) => {
  expect(
    standingRefusal({ host: "a.invalid", port: 443, isTunnel: true, ...destination }, "https://gate.invalid"),
  ).toBe(refusal);
});

it.each([
  ["a.invalid", "http://proxy.invalid:8"],
  ["a.inner.invalid", undefined],
  ["192.0.2.7", undefined],
  ["localhost", undefined],
])("heeds the user's no_proxy for %s", (host, upstream) => {
  const env = { HTTPS_PROXY: "proxy.invalid:8", no_proxy: ".inner.invalid, 192.0.2.0/24" };
  expect(upstreamFor({ host, port: 443, isTunnel: true }, env)).toBe(upstream);
});

describe("the user's settings", () => {
  it.each([
    ["index-url = https://me:SECRET@m.invalid/simple\n", "index-url = https://m.invalid/simple\n"],
    ["signingKey=SECRET\\\r\n  SECRET\r\nparallel=true\r\n", 'signingKey=""\r\nparallel=true\r\n'],
    [`export MINE=ghp_${"a".repeat(40)}\n`, "export MINE=\n"],
    ['<add key="feed" value="https://m.invalid" />', '<add key="feed" value="https://m.invalid" />'],
    ['<add key="ClearTextPassword" value="SECRET" />', '<add key="ClearTextPassword" value="" />'],
  ])("lose only their credentials: %j", (settings, clean) => {
    expect(withoutCredentials(settings)).toBe(clean);
  });

  it.each([
    [
      ".npmrc",
      "; SECRET\r\n@a:registry=https://m.invalid/\r\nemail=SECRET\r\nfund=false",
      "@a:registry=https://m.invalid/\r\nfund=false",
    ],
    [
      ".yarnrc.yml",
      'npmScopes:\n  a:\n    npmAuthToken: SECRET\n    npmRegistryServer: "https://m.invalid"\n',
      'npmScopes:\n  a:\n    npmRegistryServer: "https://m.invalid"\n',
    ],
    [
      "settings.xml",
      "<settings><servers>SECRET</servers><mirrors>m<!-- SECRET --></mirrors></settings>",
      "<settings><mirrors>m</mirrors></settings>\n",
    ],
    [".bashrc", "A=true\n", undefined],
  ])("keep only their mirrors and switches where the policy hides %s", (name, settings, shown) => {
    expect(onlyMirrors(`/home/me/${name}`, settings)).toBe(shown);
  });
});
