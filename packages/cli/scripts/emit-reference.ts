// Fills the generated parts of the manual from the definitions, so that they cannot drift.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { settingKeys, settingOf } from '@advisor-kit/core/settings';
import { createKit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/operation';
import {
  type Field,
  fieldsOf,
  flagUsage,
  helpOf,
  placeholderOf,
} from '../src/command-line/fields.js';
import { allOperations } from '../src/commands/index.js';

const marker = '<!-- `pnpm build` writes everything below this line. -->';

const table = (rows: string[][]) =>
  rows
    .toSpliced(1, 0, rows[0]?.map(() => '---') ?? [])
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

function commandSection(operation: Operation): string {
  const { command, summary, tool, userOnly = [] } = operation;
  const { positionals, flags } = fieldsOf(operation);
  const row = (usage: string, help: string, { name }: Field) => [
    `\`${usage}\``,
    userOnly.includes(name) ? `${help}. **User only**` : help,
  ];
  const rows = [
    ...positionals.map((field) => row(placeholderOf(field), field.help, field)),
    ...flags.map((field) => row(flagUsage(field), helpOf(field), field)),
  ];
  return [
    `## ${command}`,
    `${summary}.${tool ? ` MCP tool: \`${tool.name}\`.` : ''}`,
    ...(rows.length > 0 ? [table([['Input', 'Meaning'], ...rows])] : []),
  ].join('\n\n');
}

function settingsTable(): string {
  const rows = settingKeys.map((key) => {
    const { about, default: value, tighten } = settingOf(key);
    const shown = JSON.stringify(value).replaceAll('"', '');
    const others = tighten ? 'yes' : 'no';
    return [
      `\`${key}\``,
      /^(null|\[\]|\{\})$/.test(shown) ? 'none' : `\`${shown}\``,
      others,
      about,
    ];
  });
  return table([['Key', 'Default', 'Tighten', 'Meaning'], ...rows]);
}

function fill(page: string, content: string): void {
  const [written] = readFileSync(page, 'utf8').split(marker);
  writeFileSync(page, `${written}${marker}\n\n${content}\n`);
}

const kit = createKit({ command: [resolve('packages/cli/bin/advisor.js')] });
const operations = (await allOperations(kit)).filter(({ internal }) => !internal);
fill('docs/commands.md', operations.map(commandSection).join('\n\n'));
fill('docs/configuration.md', settingsTable());
