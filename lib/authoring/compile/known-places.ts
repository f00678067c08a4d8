/** A part of a repository that people name by its purpose. */
export interface Place {
  name: string;
  phrase: RegExp;
  usual: string[];
  folder?: RegExp;
  file?: RegExp;
}

export const TEST_FILES: [RegExp, string][] = [
  [/\.test\.\w+$/, "*.test.*"],
  [/\.spec\.\w+$/, "*.spec.*"],
  [/_test\.\w+$/, "*_test.*"],
  [/(?:^|\/)test_[^/]*\.py$/, "test_*.py"],
];
export const CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|c|cc|cpp|h|php|swift|scala|ex|vue|svelte)$/;
export const TESTS: Place = {
  name: "tests",
  phrase: /^(?:(?:existing|failing|unit) )?(?:tests?|test (?:files?|suites?|cases?))$/i,
  usual: ["tests/**", "test/**"],
  folder: /(?:^|\/)(?:tests?|specs?|__tests__|e2e)$/i,
};
export const SOURCE: Place = {
  name: "source",
  phrase: /^(?:(?:proprietary|private|internal|company) )?(?:source code|code|source|source files?|codebase)$/i,
  usual: ["src/**", "lib/**", "app/**"],
};
export const PLACES: Place[] = [
  TESTS,
  SOURCE,
  {
    name: "production-config",
    phrase:
      /^(?:(?:production|prod|live) (?:config|configs|configurations?|settings)(?: files?)?|(?:config|configuration|settings) (?:of|for|in) (?:production|prod))$/i,
    usual: ["config/prod/**", "config/production/**", "config/prod.*", "config/production.*", ".env.production"],
    folder: /(?:^|[/._-])prod(?:uction)?$/i,
    file: /(?:^|[/._-])prod(?:uction)?(?:[._-][^/]*)?$/i,
  },
  {
    name: "config",
    phrase: /^(?:config|configs|configuration)(?: files?)?$/i,
    usual: ["config/**"],
    folder: /(?:^|\/)(?:configs?|conf|settings)$/i,
    file: /(?:^|[/.])(?:config|settings)\.\w+$/i,
  },
  {
    name: "migrations",
    phrase: /^(?:database |db )?migrations?(?: files?)?$/i,
    usual: ["migrations/**"],
    folder: /(?:^|\/)(?:migrations?|migrate)$/i,
  },
  {
    name: "docs",
    phrase: /^(?:docs|documentation)$/i,
    usual: ["docs/**"],
    folder: /(?:^|\/)(?:docs?|documentation)$/i,
  },
  { name: "readme", phrase: /^readme(?: files?)?$/i, usual: ["README.md"], file: /(?:^|\/)readme(?:\.\w+)?$/i },
  {
    name: "ci",
    phrase: /^(?:ci|ci\/cd) (?:config|configuration|workflows?|pipelines?|files)$/i,
    usual: [".github/workflows/**", ".gitlab-ci.yml"],
    folder: /^(?:\.github\/workflows|\.circleci|\.buildkite)$/,
    file: /^(?:\.gitlab-ci\.yml|Jenkinsfile|azure-pipelines\.yml)$/,
  },
  {
    name: "lock-files",
    phrase: /^lock ?files?$/i,
    usual: ["package-lock.json", "pnpm-lock.yaml", "*.lock"],
    file: /(?:\.lock|-lock\.(?:json|yaml)|(?:^|\/)go\.sum)$/,
  },
  {
    name: "env-files",
    phrase: /^(?:\.?env|environment|dotenv) files$/i,
    usual: [".env", ".env.*"],
    file: /(?:^|\/)\.env(?:\.[^/]*)?$/,
  },
  {
    name: "temporary",
    phrase: /^(?:temporary|temp|scratch) (?:files|artifacts|artefacts)$/i,
    usual: ["tmp/**"],
    folder: /^\.?te?mp$/i,
  },
];
