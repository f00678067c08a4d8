import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";

const ROOT = resolve(import.meta.dirname, "../..");
const docs = readdirSync(join(ROOT, "docs"), { recursive: true }).filter((name) => name.endsWith(".md"));
const PAGES = ["README.md", "CHANGELOG.md", "components/README.md", ...docs.map((name) => `docs/${name}`)];

const proseOf = (path) => readFileSync(resolve(ROOT, path), "utf8").replace(/^```[^]*?^```/gm, "");
const found = (pattern) =>
  PAGES.flatMap((page) => [...proseOf(page).matchAll(pattern)].map(([, text]) => [page, text]));
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link and picture in the docs leads somewhere", () => {
  const links = found(/\]\((?!https?:)([^)\s]+)\)/g);
  const broken = links.filter(([page, link]) => {
    const [file, anchor] = link.split("#");
    const target = file ? resolve(ROOT, dirname(page), file) : page;
    return !existsSync(resolve(ROOT, target)) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect([links.length > 100, broken]).toEqual([true, []]);
});

test("every source path that the docs name exists", () => {
  const paths = found(/`((?:lib|components|scripts)\/[\w./-]+)`/g).filter(([, path]) => !path.includes("NAME"));
  expect([paths.length > 30, paths.filter(([, path]) => !existsSync(join(ROOT, path)))]).toEqual([true, []]);
});
