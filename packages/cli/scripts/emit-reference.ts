// Fills the generated parts of the manual from the definitions, so that they cannot drift.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { agentOf, type Mode } from '@advisor-kit/core/agents';
import { settingKeys, settingOf } from '@advisor-kit/core/settings';
import { createKit } from '@advisor-kit/runtime';
import type { Operation } from '@advisor-kit/runtime/operation';
import { hosts } from '../src/adapters.js';
import {
  type Field,
  fieldsOf,
  flagUsage,
  helpOf,
  placeholderOf,
} from '../src/command-line/fields.js';
import { allOperations } from '../src/commands/index.js';

const marker = '<!-- `pnpm build` writes everything below this line. -->';

const table = (rows: string[][], ruleUnder = (_heading: string) => '---') =>
  rows
    .toSpliced(1, 0, rows[0]?.map(ruleUnder) ?? [])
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

const modes: Record<Mode, [title: string, page: string, about: string]> = {
  consult: ['Consult', 'guides/consult', 'The worker asks one focused question'],
  lead: ['Lead', 'guides/lead', 'The advisor picks the next step after each turn'],
  review: ['Review', 'guides/review', 'The advisor raises notes after each turn'],
  guard: ['Guard', 'guides/guard', 'Code holds a destructive command before it runs'],
  peer: ['Peer', 'hosts/herdr', 'Agents exchange messages, with proof of delivery'],
  hierarchy: ['Hierarchy', 'guides/hierarchy', 'Cheap models build a plan; the top one advises'],
};

function modesTable(): string {
  const agents = hosts.flatMap((host) => agentOf(host) ?? []);
  const offered = (Object.keys(modes) as Mode[]).filter((mode) =>
    agents.some((it) => it.modes[mode]),
  );
  const rows = offered.map((mode) => {
    const [title, page, about] = modes[mode];
    return [`[${title}](docs/${page}.md)`, about, ...agents.map((it) => it.modes[mode] ?? 'no')];
  });
  const cells = [['Mode', 'What happens', ...agents.map(({ name }) => name)], ...rows];
  // Padded as the formatter would, which checks the README and not the generated pages.
  const width = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const padded = cells.map((row) => row.map((cell, column) => cell.padEnd(width(column))));
  return table(padded, (heading) => '-'.repeat(heading.length));
}

function fillBetween(page: string, name: string, content: string): void {
  const [start, end] = [`<!-- ${name}: \`pnpm build\` writes this. -->`, `<!-- end of ${name} -->`];
  const text = readFileSync(page, 'utf8');
  const [from, to] = [text.indexOf(start), text.indexOf(end)];
  if (from < 0 || to < from) throw new Error(`${page} has lost the markers ${start} and ${end}.`);
  writeFileSync(page, `${text.slice(0, from)}${start}\n\n${content}\n\n${text.slice(to)}`);
}

function fill(page: string, content: string): void {
  const [written] = readFileSync(page, 'utf8').split(marker);
  writeFileSync(page, `${written}${marker}\n\n${content}\n`);
}

const kit = createKit({ command: [resolve('packages/cli/bin/advisor.js')] });
const operations = (await allOperations(kit)).filter(({ internal }) => !internal);
fill('docs/reference/commands.md', operations.map(commandSection).join('\n\n'));
fill('docs/reference/configuration.md', settingsTable());
fillBetween('README.md', 'modes', modesTable());
