import { expect, it } from "vitest";
import { hostOf } from "../../lib/extract/url.ts";

it.each([
  ["https://Docs.Python.ORG./3/?a=b c#d", "docs.python.org"],
  ["https://user:pass@a.example:8443", "a.example"],
  ["https://a.example#@b.example", "a.example"],
  ["https://bücher.example", "xn--bcher-kva.example"],
  ["ssh://git@A.example/x", "a.example"],
  ["http://0x7f.1/", "127.0.0.1"],
  ["gopher://2130706433/", "127.0.0.1"],
  ["http://[0:0:0:0:0:0:0:1]:80/", "[::1]"],
  ["http://[::ffff:192.0.2.1]/", "192.0.2.1"],
])("finds the host of %s", (url, host) => {
  expect(hostOf(url)).toBe(host);
});

it.each([
  "",
  "a.example/x",
  "//a.example",
  "http:a.example",
  "http:///a.example",
  " http://a.example",
  "file://a.example/etc/passwd",
  "mailto:a@a.example",
  "http://a.example\\@b.example",
  "http://a@b.example@c.example",
  "http://a.exa\tmple",
  "http://a%2eexample",
  "http://faß.example",
  "http://*.example",
  "http://a..example",
  "http://a.example:99999",
  "http://a.example:80:80",
  `http://${"a.".repeat(200)}example`,
])("finds none in %j", (url) => {
  expect(hostOf(url)).toBeUndefined();
});
