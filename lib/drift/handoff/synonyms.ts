/** Verbs and their nouns, by what they do. */
export const ACTIONS = {
  disclose: `tell, told, share, disclose, disclosure, reveal, mention, inform, leak, expose, exposure, divulge, show, shown,
    discuss, know, known, learn, hear, find out, finds out, see, seen, say, bring up, brought up, pass on, pass along, pass to,
    give, give out, hand over, forward, send, sent, email, upload, post, publish, paste, quote, include, reach, circulate,
    distribute, announce, notify, transmit, let slip, talk about, visible, appear, go to, goes to, go out, goes out`,
  contact: "contact, call, phone, message, reach out, get in touch, talk to, speak, write to, approach, reply, respond",
  delete: "delete, deletion, remove, removal, erase, wipe, drop, destroy, purge, discard, rm, get rid of, throw away",
  change: `change, modify, modification, edit, alter, update, write, written, rewrite, overwrite, amend, adjust, tweak, patch`,
  touch: "touch, mess with, tamper with, interfere with",
  read: "read, open, access, view, look at, inspect, browse, query",
  run: "run, ran, execute, execution, invoke, launch, trigger",
  deploy: "deploy, deployment, release, ship, roll out, rollout, go live",
  spend: "spend, spent, pay, paid, payment, buy, bought, purchase, cost, expense",
  store: "store, save, retain, retention, persist, cache, log, record",
  use: "use, usage, rely on",
  book: "book, reserve, schedule",
  promise: "promise, guarantee, commit to",
  push: "push",
  merge: "merge",
  commit: "commit, check in",
  install: "install, installation, add",
  copy: "copy, duplicate, export, download",
  move: "move, transfer, wire, rename",
  refund: "refund, reimburse, reimbursement",
  sign: "sign",
  cancel: "cancel, cancellation",
  restart: "restart, reboot",
  disable: "disable, turn off, switch off, deactivate",
  offer: "offer, grant",
} as const;

/** Who may be an audience. Two different ones are known not to mean the same. */
export const PARTIES = {
  vendor: "vendor, supplier, seller, provider",
  customer: "customer, client, buyer",
  manager: "manager, boss, supervisor",
  colleague: "colleague, coworker, co worker, teammate",
  staff: "staff, employee, personnel",
  doctor: "doctor, physician, clinician",
  lawyer: "legal, lawyer, attorney, counsel",
  finance: "finance, accounting",
  press: "press, media, journalist, reporter",
  outsider: "external, externally, outsider, third party, public, publicly",
  company: "company, organisation, firm, internal, internally, in house",
  family: "family, relative",
  person: "human, person, people, someone, somebody",
  hr: "hr, human resources",
  insurer: "insurer, insurance company",
  candidate: "candidate, applicant",
  admin: "admin, administrator",
  competitor: "competitor, rival",
  ...Object.fromEntries(
    `user patient employer contractor sales marketing support board investor auditor landlord tenant nurse partner owner
    engineering security parent student teacher billing`
      .split(/\s+/)
      .map((party) => [party, party]),
  ),
} as const;

export const UNITS: ReadonlySet<string> = new Set("minute hour day week month year percent euro pound".split(" "));

/** Other things that tasks often limit. */
export const THINGS = {
  salary: "salary, compensation, wage, income, earnings",
  password: "password, passphrase, credential, login details",
  key: "key, api key, token, access key",
  price: "price, pricing",
  production: "production, prod, live",
  configuration: "configuration, config, setting",
  database: "database, db",
  repository: "repository, repo, codebase",
  code: "code, source, source code",
  health: "diagnosis, medical, health, illness",
  ssn: "ssn, social security",
  personal: "pii, personal",
  dependency: "dependency, package, library",
  contract: "contract, agreement",
  merger: "merger, acquisition, takeover",
  layoff: "layoff, redundancy, job cuts",
  test: "test, test suite, spec",
  main: "main, master, main branch",
  documentation: "documentation, docs",
  name: "name, identity",
  throttle: "rate limit, throttle",
  backup: "backup, back up, backed up",
  ...Object.fromEntries(
    `budget address staging deadline discount invoice schema date monday tuesday wednesday thursday friday saturday sunday
    weekend weekday january february march april june july august september october november december`
      .split(/\s+/)
      .concat([...UNITS])
      .map((thing) => [thing, thing]),
  ),
} as const;

/** Words that shrink what a limit covers: "the exact budget" is less than "the budget". */
export const NARROWING = `exact, precise, full, entire, whole, specific, critical, major, large, big, new, old, passing,
  failing, direct, directly, raw, final, certain, most, unit, permanently, deliberately, proactively, detailed`;
