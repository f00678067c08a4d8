import { escapeGlob, normalisePath } from "../../core/policy/glob/glob.ts";
import type { ProjectContext, Target } from "./directive.ts";
import { CODE, PLACES, SOURCE, TEST_FILES, TESTS, type Place } from "./known-places.ts";
import type { Layout } from "./layout.ts";

const MOST_PATTERNS = 30;

/** The paths that a phrase means: a purpose ("the tests"), a folder's name ("the auth module") or a path. */
export function placeNamed(phrase: string, { layout }: ProjectContext): Target | undefined {
  const place = PLACES.find((known) => known.phrase.test(phrase.replace(/ (?:folder|directory)$/i, "")));
  if (place) return locate(place, layout);
  const [, name = phrase, noun] = /^(\S+) (folder|directory|dir|module|package|files?)$/i.exec(phrase) ?? [];
  const bare = name.replace(/^["'`](.+)["'`]$/, "$1");
  if (!/^[\p{L}\p{N}_.*?@~/[\]+-]+$/u.test(bare) && (bare === name || /["'`\\]/.test(bare))) return undefined;
  if (/[./*]/.test(bare))
    return bare.includes("/") || noun || /\.[A-Za-z]|\*/.test(bare) ? literal(bare, layout) : undefined;
  const named = [...(layout?.folders ?? []), ...(layout?.files ?? [])].filter((path) => baseName(path) === bare);
  const isPath = noun !== undefined || named.includes(bare);
  if (named.length > 0 && (isPath || bare !== name))
    return { name: bare, patterns: named.map((path) => patternFor(path, layout)) };
  return /^(?:folder|dir)/i.test(noun ?? "") && bare !== name ? literal(bare, layout) : undefined;
}

export function testsOf({ layout }: ProjectContext): Target {
  return locate(TESTS, layout);
}

function locate(place: Place, layout: Layout | undefined): Target {
  const found = layout ? [...new Set(place === SOURCE ? sourceIn(layout) : foundIn(place, layout))] : [];
  if (found.length > 0)
    return { name: place.name, patterns: found.length > MOST_PATTERNS ? generalised(found) : found };
  const why = layout ? "none was found in the repository" : "no repository was given";
  return { name: place.name, patterns: place.usual, note: `The paths for ${place.name} are a guess: ${why}.` };
}

/** Hundreds of test folders would not fit in one rule, so they are matched by their last name, wherever they are. */
function generalised(patterns: readonly string[]): string[] {
  const isTop = (pattern: string): boolean => !pattern.replace(/\/\*\*$/, "").includes("/");
  return [
    ...new Set(patterns.map((pattern) => (isTop(pattern) ? pattern : `**/${/[^/]+(?:\/\*\*)?$/.exec(pattern)?.[0]}`))),
  ];
}

function foundIn(place: Place, layout: Layout): string[] {
  const folders = new Set<string>();
  const isInside = (path: string): boolean =>
    path.split("/").some((_, depth, parts) => folders.has(parts.slice(0, depth).join("/")));
  for (const folder of layout.folders) if (place.folder?.test(folder) && !isInside(folder)) folders.add(folder);
  const loose = layout.files.filter((file) => !isInside(file));
  // A pattern that starts with ** would touch every folder, and so forbid removing any of them.
  const beside = (file: string): string[] =>
    TEST_FILES.filter(([sign]) => sign.test(file)).map(([, glob]) =>
      file.includes("/") ? `${topOf(file)}/**/${glob}` : glob,
    );
  const files =
    place === TESTS ? loose.flatMap(beside) : loose.filter((file) => place.file?.test(file)).map(escapeGlob);
  return [...[...folders].map((folder) => `${escapeGlob(folder)}/**`), ...files];
}

function sourceIn({ files }: Layout): string[] {
  const code = files.filter(
    (file) => CODE.test(file) && !/^(?:\.|(?:tests?|specs?|e2e|docs?|te?mp|dist|build|target|vendor)\/)/.test(file),
  );
  return code.map((file) => (file.includes("/") ? `${topOf(file)}/**` : `*${file.slice(file.lastIndexOf("."))}`));
}

function literal(written: string, layout: Layout | undefined): Target {
  const path = normalisePath(written);
  const name = path.replace(/^\.$/, "workspace");
  if (/[*?]/.test(path))
    return { name, patterns: [path.includes("/") || path === "**" ? path.replace(/\/\*$/, "/**") : `**/${path}`] };
  if (path === ".") return { name, patterns: ["**"] };
  const all = [...(layout?.folders ?? []), ...(layout?.files ?? [])];
  const matches = all.filter((other) => other === path || (!/\/./.test(written) && baseName(other) === path));
  if (matches.length > 0) return { name, patterns: matches.map((match) => patternFor(match, layout)) };
  const isFile = /[^/]\.[A-Za-z]\w*$/.test(written);
  return { name, patterns: [isFile ? path : `${path}/**`], note: layout && `${path} is not in the repository.` };
}

function patternFor(path: string, layout: Layout | undefined): string {
  return layout?.folders.includes(path) ? `${escapeGlob(path)}/**` : escapeGlob(path);
}

function topOf(path: string): string {
  return escapeGlob(path.slice(0, path.indexOf("/")));
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
