// Checks each rules/NAME.yaml against `rulesSchema` in src/NAME/schema.ts, and each file in
// rules/agents/ against `agentSchema`, and writes them as JSON, so that no command parses YAML.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import * as z from 'zod';
import { agentSchema } from '../src/agents/schema.js';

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

const all: Record<string, unknown> = {
  agents: namesIn('agents/').map((host) => ({ host, ...read(`agents/${host}.yaml`, agentSchema) })),
};
for (const name of namesIn('.')) {
  const { rulesSchema }: { rulesSchema: z.ZodType } = await import(`../src/${name}/schema.js`);
  all[name] = read(`${name}.yaml`, rulesSchema);
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
for (const [name, rules] of Object.entries({ ...all, all })) {
  writeFileSync(new URL(`${name}.json`, output), JSON.stringify(rules));
}
