import type { Command } from "commander";
import { spelled } from "../../authoring/meaning/change.ts";
import { abilities } from "../../authoring/meaning/roles.ts";
import { enrolmentMessage } from "../../core/records/enrolment-messages.ts";
import { loginCode, readLoginCode } from "../../gate/login-code.ts";
import { signerFromPem } from "../../core/crypto/signature.ts";
import type { CredentialState } from "../../core/records/enrolment.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { LoginOffer, RoleOffer } from "../../services/enrolment/offer-login.ts";
import { confirm } from "../confirm.ts";
import { openKeyFile } from "../keys/key-file.ts";
import { passphraseOption, type PassphraseOptions } from "../keys/passphrase.ts";
import { assertLedger, remoteCaller } from "../motions/motion-client.ts";
import { oneLine, print, warn } from "../output.ts";
import { parsePublicUrl } from "../serving.ts";

interface Options extends PassphraseOptions {
  url: string;
  key: string;
  role?: string;
  ledger?: string;
  yes?: boolean;
}

export function register(program: Command): void {
  program
    .command("enrol")
    .description("confirm a holdfast login with a key file, in place of the browser")
    .argument("<code>", "the code that holdfast login shows")
    .requiredOption("--url <url>", "the gate's address", parsePublicUrl)
    .requiredOption("--key <file>", "your private key, as holdfast init --starter or keygen made it")
    .addOption(passphraseOption())
    .option("--role <role>", "the agent's role, where several are open to you")
    .option("--ledger <digest>", "sign only for the ledger with this founding digest")
    .option("--yes", "sign without asking")
    .action(enrol);
}

function chosenRole({ roles, refusal, person }: LoginOffer, asked: string | undefined): RoleOffer {
  if (refusal !== undefined) throw new HoldfastError("not_eligible", refusal);
  const isClear = roles.length === 1 || roles[0]?.resumes !== undefined;
  const chosen = asked === undefined && isClear ? roles[0] : roles.find(({ role }) => role === asked);
  if (!chosen) {
    const names = roles.map(({ role }) => role).join(", ");
    throw new HoldfastError("invalid", `Name one of the roles that are open to ${person} with --role: ${names}.`);
  }
  if (chosen.refusal !== undefined) throw new HoldfastError("not_eligible", `${chosen.refusal} See the Agents page.`);
  return chosen;
}

function describe(offer: LoginOffer, { role, scope, lifetime, resumes }: RoleOffer): string[] {
  return [
    `Code:       ${loginCode(offer)}`,
    ...(offer.name === undefined ? [] : [`Laptop:     ${offer.name} (the name that it gave, kept for ever)`]),
    `Owner:      ${offer.person}`,
    `Role:       ${role}. It may ${abilities(scope)}.`,
    ...(resumes === undefined ? [] : [`Agent:      it goes on as ${resumes}`]),
    `Credential: lasts ${spelled(lifetime)}, and renews itself while in use`,
    `Its key:    ${offer.key}`,
    `Token hash: ${offer.token}`,
    `Ledger:     ${offer.ledger}`,
    `Confirm by: ${offer.until}`,
  ];
}

async function enrol(typed: string, options: Options): Promise<void> {
  const code = readLoginCode(typed);
  if (code === undefined) throw new HoldfastError("invalid", "A login's code is ten letters, such as BCDFG-HJKLM.");
  if (options.passphraseStdin && !options.yes) {
    throw new HoldfastError("invalid", "With --passphrase-stdin nobody can be asked to confirm. Add --yes.");
  }
  const signer = signerFromPem(await openKeyFile(options.key, options));
  const { ledger, call } = await remoteCaller(options.url, signer);
  assertLedger(ledger, options);
  const offer = await call<LoginOffer>(`/api/v1/logins/${code}/offer`);
  if (loginCode(offer) !== code || offer.ledger !== ledger) {
    throw new HoldfastError("bad_signature", `The server showed another login than ${code}. Nothing was signed.`);
  }
  if (offer.status !== "pending") {
    throw new HoldfastError("closed", `This login is already ${offer.status}. Nothing was signed.`);
  }
  const chosen = chosenRole(offer, options.role);
  print(describe(offer, chosen).map(oneLine).join("\n"));
  warn(
    "\nSign only for a login that you started yourself. If somebody sent you this code, they would act in your name.",
  );
  if (!options.yes) await confirm("Sign, and enrol it? [y/N] ");
  const terms = { person: offer.person, role: chosen.role, resumes: chosen.resumes };
  const signature = signer.sign(enrolmentMessage(ledger, { ...offer, ...terms }));
  const { agent } = await call<CredentialState>(`/api/v1/logins/${code}/confirmation`, { ...terms, signature });
  print(oneLine(`Enrolled as ${agent}.`));
}
