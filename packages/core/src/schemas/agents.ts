import * as z from 'zod';
import { profileSchema } from '../agents/screen-schema.js';

const words = z.array(z.string()).default([]);
const how = z.string().optional();

/** One file in rules/agents/. Its name is the host's, as typed in `advisor install HOST`. */
export const agentSchema = z.strictObject({
  /** As its makers write it. */
  name: z.string(),
  /** The model family that it usually runs, if there is one. */
  family: z.string().optional(),
  /** `hooks`: the host runs our hooks. `stdio`: a plugin starts us. `panes`: we watch a terminal. */
  driver: z.enum(['hooks', 'stdio', 'panes']),
  /** The modes that it offers, each with a word or two on how, for the README's table. */
  modes: z.strictObject({
    consult: how,
    review: how,
    lead: how,
    guard: how,
    peer: how,
    hierarchy: how,
  }),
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
});

export type Agent = z.infer<typeof agentSchema> & { host: string };
export type Mode = keyof Agent['modes'];
