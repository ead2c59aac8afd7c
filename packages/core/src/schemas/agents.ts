import * as z from 'zod';
import { profileSchema } from '../agents/screen-schema.js';

const words = z.array(z.string()).default([]);
const how = z.string().optional();

const texts = z.record(z.string(), z.string()).default({});

/**
 * `{folder}` stands for a temporary folder, in which the kit puts `files` and these:
 * - `mcp`, the MCP server, and for an advisor `brief.instructions.md`, its system prompt;
 * - `hook`, which takes JSON on its input. A tool call in Claude Code's hook format gets an answer
 *   in that format. `{failure, resetsAt?}` ends the turn, `{usage}` counts one request, and
 *   anything else says that the shim is loaded.
 */
const launch = { args: words, env: texts, files: texts };

/** How the agent is started on the Agent Client Protocol. */
const acpSchema = z.strictObject({
  /** On PATH, and as typed after `--worker` and `--via`. */
  program: z.string(),
  install: z.string(),
  login: z.string(),
  /** Started in place of the program, whose path is then its first argument. */
  starter: z.string().optional(),
  ...launch,
  /** Takes a chosen model. A shim finds that in ADVISOR_KIT_MODEL. */
  modelFlag: z.string().optional(),
  /** When its shim first calls `hook`: as the session opens, or at a prompt. None has no shim. */
  loaded: z.enum(['session', 'prompt']).optional(),
  /** It ignores `mcpServers` in the protocol, so `args` name the server. */
  serverByArgs: z.boolean().optional(),
  /** A last message that matches this is its report of a failure. */
  failurePattern: z.string().optional(),
  /** Folders whose files would override what is given here. With any, both roles are refused. */
  overriddenBy: words,
  /** A role that is left out is refused. */
  advisor: z.strictObject(launch).optional(),
  worker: z
    .strictObject({
      ...launch,
      /**
       * How a command gets into the sandbox. `shell`: it starts `bash` from PATH or SHELL.
       * `rewrite`: it obeys `updatedInput`.
       */
      confinedBy: z.enum(['shell', 'rewrite']),
      /**
       * For an agent with no hook. Commands are judged as `bash` starts, and this finds them in its
       * script. Edits are judged when it asks for permission.
       */
      commandPattern: z.string().optional(),
      /** Such an agent is proved by a start in which it plays an edit and a command with no model. */
      trial: z.strictObject(launch).optional(),
      /** The kinds of tool call whose permission requests are granted. */
      approves: words,
      /** The project's settings that can start a program outside the sandbox. */
      projectFiles: words,
      /** For the user: what becomes of their own rules. */
      ownRules: z.string().optional(),
    })
    .optional(),
});

export type AcpLaunch = z.infer<typeof acpSchema>;

/** One file in rules/agents/. Its name is the host's, as typed in `advisor install HOST`. */
export const agentSchema = z.strictObject({
  /** As its makers write it. */
  name: z.string(),
  /** The model family that it usually runs, if there is one. */
  family: z.string().optional(),
  /**
   * `hooks`: the host runs our hooks. `stdio`: a plugin starts us. `panes`: we watch a terminal.
   * Without one it has no adapter package, and only the roles under `acp`.
   */
  driver: z.enum(['hooks', 'stdio', 'panes']).optional(),
  /** The modes that it offers, each with a word or two on how, for the README's table. */
  modes: z
    .strictObject({
      consult: how,
      review: how,
      lead: how,
      guard: how,
      peer: how,
      hierarchy: how,
    })
    .default({}),
  /** Present if its adapter has commands, which stand under `advisor HOST`. */
  commands: z.strictObject({ summary: z.string(), internal: z.boolean().optional() }).optional(),
  /** What its user types to switch review off, unless that is the usual command. */
  offCommand: z.string().optional(),
  /**
   * Variables that it sets in its agent's shell. A command that sees one cannot widen anything.
   * `session` names the variable that holds the conversation's id.
   */
  marks: z
    .array(z.strictObject({ variable: z.string(), session: z.string().optional() }))
    .default([]),
  /** Variables that move its folders. Their values at install time are written into the launchers. */
  folderVariables: words,
  /** Where it finds skills that the user has added, in the home folder and in a project. */
  skillFolders: words,
  /** When it runs no hooks, as the end of "The guard cannot see NAME …". */
  unguarded: z.string().optional(),
  /** Tool names by what they do. Any other tool has the kind `other`. */
  tools: z
    .strictObject({ shell: words, edit: words, read: words, agent: words, question: words })
    .prefault({}),
  /** The fields of a tool's input that hold a script, where it runs, a file's path, and a patch. */
  toolInput: z
    .strictObject({ command: words, folder: words, paths: words, patch: words })
    .prefault({}),
  /** The part of a hook's `tool_response` that the model is given, unless that is all of it. */
  resultField: z.string().optional(),
  /** Present if it can be read in a terminal pane. `kind` is the multiplexer's name for it. */
  pane: z.strictObject({ kind: z.string(), screen: profileSchema }).optional(),
  acp: acpSchema.optional(),
});

export type Agent = Omit<z.infer<typeof agentSchema>, 'acp'> & { host: string };
export type Mode = keyof Agent['modes'];
