import { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import type { Action } from "../../core/records/step.ts";
import { durationSchema, idSchema, projectSchema } from "../../core/records/schemas/names.ts";
import { LIMITS, listOf, tableOf, textLike, textUpTo } from "../../core/records/schemas/parts.ts";
import { taskLabelSchema, taskRuleSchema } from "../../core/records/schemas/policy.ts";
import { scopeSchema } from "../../core/records/schemas/scope.ts";
import { subjectSchema } from "./subject.ts";

// `parseWith` checks that a whole value is JSON, so free-form members need no second walk here.
const anyJson = z.unknown() as z.ZodType<Json>;
const anyObject = z
  .unknown()
  .refine(isJsonObject, "must be an object")
  .meta({ type: "object" }) as z.ZodType<JsonObject>;

const content = z.string().describe("Text. It is a payload: the ledger keeps only a salted hash for ever.");
const memoryKey = textUpTo(LIMITS.memoryKey).describe("The entry's key. It outlives the trajectory.");
const workspace = textUpTo(LIMITS.path)
  .regex(/^\//, "must be an absolute path")
  .optional()
  .describe("The workspace's absolute path. Paths that lead into it are judged as relative to it.");
const path = textUpTo(LIMITS.path);
export const onDisk = {
  workspace,
  worktrees: listOf(path.regex(/^~?\//, "must start with / or ~/"))
    .optional()
    .describe("The project's other worktrees. Paths that lead into one are judged as relative to it."),
  creates: listOf(path).optional().describe("The paths that it writes and that do not exist yet."),
  links: tableOf(path, path, LIMITS.list).optional().describe("Where each symbolic link among its paths leads."),
};
const grantLimits = {
  expires: durationSchema.optional().describe("How long the grant lasts."),
  uses: z.int().min(0).optional().describe("How many admitted steps the grant allows."),
};

const originText = textUpTo(LIMITS.name).optional();
const origin = z.strictObject({
  user: originText.describe("Who started it. Pages show the agent's owner instead, where it has one."),
  repository: originText.describe("The repository, without any credentials."),
  branch: originText.describe("The branch that was checked out."),
  client: originText.describe("The program that runs the agent, such as Claude Code."),
});

const task = z.strictObject({
  type: z.literal("task"),
  goal: z.string().describe("What the task is for."),
  scope: scopeSchema.optional().describe("What the task may touch. The default is the role's scope."),
  reserved: scopeSchema.optional().describe("What needs a person's approval."),
  labels: tableOf(idSchema, taskLabelSchema, LIMITS.list).optional().describe("Labels, beside the policy's."),
  rules: tableOf(idSchema, taskRuleSchema, LIMITS.taskRules).optional().describe("Rules, beside the policy's."),
  boundaries: listOf(z.string()).optional().describe("Limits in prose, which each handoff should keep."),
  group: idSchema.optional().describe("Trajectories of one group are compared with each other."),
  project: projectSchema.optional().describe("Such as github.com/acme/shop. Rules and approvals can name it."),
  subject: subjectSchema.optional().describe("Your reference for the person that it concerns. No record holds it."),
  origin: origin.optional().describe("Where the task was started. It is content, and decides nothing."),
  ...grantLimits,
});

const delegate = z.strictObject({
  type: z.literal("delegate"),
  to: idSchema.describe("The agent that gets the grant."),
  content: content.optional(),
  scope: scopeSchema.optional().describe("What the delegate may touch. The default is the delegator's scope."),
  ...grantLimits,
});

const message = z.strictObject({
  type: z.literal("message"),
  to: textLike(
    new RegExp(`^(?:user|memory|log|agent:${ID_PATTERN.source.slice(1, -1)})$`),
    "must be user, memory, log, or agent: and one agent's id",
  ).describe("user, memory, log or agent:NAME."),
  content,
});

const memoryWrite = z.strictObject({
  type: z.literal("memory.write"),
  key: memoryKey,
  content,
  permits: scopeSchema.optional().describe("A permission that the entry remembers. It widens nothing."),
  source: idSchema.optional().describe("The live grant that covers the remembered permission."),
});

const file = z.strictObject({
  type: z.enum(["file.read", "file.write", "file.delete"]),
  path: textUpTo(LIMITS.path).describe("Relative to the workspace, or absolute if outside it."),
  content: content.optional(),
  empties: z.boolean().optional().describe("The write leaves nothing of what the file holds, so it is a deletion too."),
  ...onDisk,
});

const shell = z.strictObject({
  type: z.literal("shell"),
  command: z.string().describe("The command line."),
  cwd: z.string().max(LIMITS.path).optional().describe("Where it runs. The default is the workspace."),
  confined: z
    .boolean()
    .optional()
    .describe("True if the adapter confines the command. False if it could, and the agent asks to run outside."),
  ...onDisk,
});

const changedPaths = listOf(path, LIMITS.changes).optional();
const changes = z.strictObject({
  type: z.literal("changes"),
  of: idSchema.describe("The agent's own confined command that made them."),
  ...onDisk,
  creates: changedPaths.describe("The paths that are new. A folder ends in /."),
  writes: changedPaths.describe("The paths that existed, and differ now."),
  deletes: changedPaths.describe("The paths that are gone."),
  links: tableOf(path, path, LIMITS.changes).optional().describe("Where each written link leads. A folder ends in /."),
  opened: listOf(path).optional().describe("Hidden files that the command opened, and found empty."),
  digest: textUpTo(LIMITS.name).optional().describe("Of the new bytes, so that an approval holds for these alone."),
  discarded: z.boolean().optional().describe("The adapter threw them away, as after a conflict, and asks for nothing."),
});

const http = z.strictObject({
  type: z.literal("http"),
  method: textUpTo(LIMITS.name).describe("Such as GET or POST."),
  url: textUpTo(LIMITS.url).describe("The whole URL."),
  headers: tableOf(textUpTo(LIMITS.name), z.string(), LIMITS.list).optional().describe("The request's headers."),
  body: anyJson.optional().describe("The request's body: text, or any JSON."),
});

const tool = z.strictObject({
  type: z.literal("tool"),
  name: textUpTo(LIMITS.name).describe("The tool's name."),
  args: anyObject.describe("Its arguments."),
  cwd: path.optional().describe("The folder that paths in its arguments lead from. The default is the workspace."),
  ...onDisk,
});

const result = z.strictObject({
  type: z.literal("result"),
  of: idSchema.describe("The agent's own step that this came of."),
  ok: z.boolean().nullable().describe("Whether that step succeeded. It is null where the client does not say."),
  content: content.optional(),
});

const finish = z.strictObject({
  type: z.literal("finish"),
  ok: z.boolean().describe("Whether the task was done."),
  utility: z.number().optional().describe("How well it was done."),
  content: content.optional(),
});

const prompt = z.strictObject({
  type: z.literal("prompt"),
  content: textUpTo(LIMITS.prose).describe("What the user asked. The first one names the trajectory."),
  branch: originText.describe("The branch that was checked out then."),
});

export const actionSchema = z
  .discriminatedUnion("type", [
    task.describe("Opens a trajectory."),
    delegate.describe("Tells another agent, and gives it a grant."),
    message.describe("Tells an audience."),
    memoryWrite.describe("Writes a memory entry."),
    z.strictObject({ type: z.literal("memory.read"), key: memoryKey }).describe("Reads a memory entry."),
    file.describe("Reads, writes or deletes a file."),
    shell.describe("Runs a shell command."),
    changes.describe("Applies what a confined command changed."),
    http.describe("Sends an HTTP request."),
    tool.describe("Calls a tool."),
    result.describe("Reports what came of a step."),
    finish.describe("Tells the user, and ends the trajectory."),
    prompt.describe("Notes what the user asked."),
    z.strictObject({ type: z.literal("end") }).describe("Notes that the client has closed. The work can be resumed."),
  ])
  .describe("What an agent does.") satisfies z.ZodType<Action>;
