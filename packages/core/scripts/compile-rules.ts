// Writes each rules/TOPIC.yaml as a typed module, so that no command parses YAML. A topic with a
// file in src/schemas/ is checked against it and takes its type. Any other topic's type is inferred,
// so the type checker compares it with each use.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import * as z from 'zod';
import { agentSchema } from '../src/schemas/agents.js';

const output = new URL('../src/generated/', import.meta.url);
const input = new URL('../rules/', import.meta.url);

const namesIn = (folder: string) =>
  readdirSync(new URL(folder, input))
    .flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? [])
    .sort();

function read<T>(file: string, schema: z.ZodType<T>): T {
  const result = schema.safeParse(parse(readFileSync(new URL(file, input), 'utf8')));
  if (result.success) return result.data;
  console.error(`rules/${file} is not valid:\n${z.prettifyError(result.error)}`);
  process.exit(1);
}

/** `weakened-tests` exports `weakenedTestRules`. */
const exportName = (topic: string) =>
  `${topic.replace(/-(.)/g, (_, letter) => letter.toUpperCase()).replace(/(?<!herme)s$/, '')}Rules`;

function write(topic: string, name: string, rules: unknown, type?: string): void {
  const code = `export const ${name}${type ? `: ${type}` : ''} = ${JSON.stringify(rules)};\n`;
  writeFileSync(new URL(`${topic}.ts`, output), code);
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });

const declared = namesIn('agents/').map((host) => ({
  host,
  ...read(`agents/${host}.yaml`, agentSchema),
}));
// Every hook loads the agents, and every command the programs. Neither needs the shims.
const agents = declared.map(({ acp, ...agent }) => agent);
const onAcp = declared.flatMap(({ acp, ...agent }) => (acp ? [{ acp, agent }] : []));
const programs = onAcp.map(({ agent: { host, name, family = null }, acp }) => {
  const { program, install, login } = acp;
  return [program, { host, name, family, install, login, advises: acp.advisor !== undefined }];
});
write('acp-programs', 'acpPrograms', Object.fromEntries(programs));
write(
  'acp-launches',
  'acpLaunches',
  Object.fromEntries(onAcp.map(({ acp }) => [acp.program, acp])),
  "Record<keyof typeof import('./acp-programs.js').acpPrograms, import('../schemas/agents.js').AcpLaunch>",
);
write('agents', 'agents', agents, "readonly import('../schemas/agents.js').Agent[]");

const all: Record<string, unknown> = { agents };
for (const topic of namesIn('.')) {
  const hasSchema = existsSync(new URL(`../src/schemas/${topic}.ts`, import.meta.url));
  const schema: z.ZodType = hasSchema
    ? (await import(`../src/schemas/${topic}.js`)).rulesSchema
    : z.unknown();
  all[topic] = read(`${topic}.yaml`, schema);
  const type = `import('zod').output<typeof import('../schemas/${topic}.js').rulesSchema>`;
  write(topic, exportName(topic), all[topic], hasSchema ? type : undefined);
}
write('all', 'allRules', all, 'Record<string, unknown>');
