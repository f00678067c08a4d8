import { claudeCode } from "./claude-code.ts";
import type { Client } from "./client.ts";
import { codex } from "./codex.ts";

export const CLIENTS: Client[] = [claudeCode, codex];
