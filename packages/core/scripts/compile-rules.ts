// Checks each rules/NAME.yaml against `rulesSchema` in src/NAME/schema.ts and writes it as JSON,
// so that no command pays for parsing YAML.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import * as z from 'zod';

const output = new URL('../src/generated/', import.meta.url);
const input = new URL('../rules/', import.meta.url);
const all: Record<string, unknown> = {};

for (const file of readdirSync(input).sort()) {
  const name = file.replace(/\.yaml$/, '');
  const { rulesSchema }: { rulesSchema: z.ZodType } = await import(`../src/${name}/schema.js`);
  const result = rulesSchema.safeParse(parse(readFileSync(new URL(file, input), 'utf8')));
  if (!result.success) {
    console.error(`rules/${file} is not valid:\n${z.prettifyError(result.error)}`);
    process.exit(1);
  }
  all[name] = result.data;
}

rmSync(output, { recursive: true, force: true });
mkdirSync(output, { recursive: true });
for (const [name, rules] of Object.entries({ ...all, all })) {
  writeFileSync(new URL(`${name}.json`, output), JSON.stringify(rules));
}
