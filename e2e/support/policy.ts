import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import type { Policy } from "../../lib/core/records/policy.ts";

const newSigner = () => signerFromPem(generatePrivateKeyPem());

export const SIGNERS = { ada: newSigner(), ben: newSigner(), cy: newSigner() };

/** The bearer token of the agent `planner`. It has no owner, so every authority may vote on its motions. */
export const AGENT_TOKEN = "planner-token-for-browser-tests-only";

export const BASE_POLICY: Policy = {
  name: "payments",
  authorities: {
    ada: { name: "Ada", keys: [SIGNERS.ada.publicKey] },
    ben: { name: "Ben", keys: [SIGNERS.ben.publicKey] },
    cy: { name: "Cy", keys: [SIGNERS.cy.publicKey] },
  },
  people: {
    noor: { name: "Noor", access: "reviewer" },
    ivo: { name: "Ivo", access: "auditor" },
    vera: { name: "Vera", access: "viewer" },
  },
  roles: { lead: { scope: { read: ["**"], write: ["src/**"], run: ["pytest"], tell: ["user", "agent:*"] } } },
  agents: { planner: { role: "lead", opensTasks: true, tokens: [`sha256:${sha256Hex(AGENT_TOKEN)}`] } },
};
