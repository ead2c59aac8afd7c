// Fills the generated parts of the manual from the definitions, so that they cannot drift.
import { readFileSync, writeFileSync } from 'node:fs';
import { agentOf } from '@advisor-kit/core/agents';
import { isAcpId } from '@advisor-kit/core/pairing';
import { acpLaunches } from '@advisor-kit/core/rules/acp-launches';
import type { Mode } from '@advisor-kit/core/schemas/agents';
import { settingKeys, settingOf } from '@advisor-kit/core/settings';
import { hosts } from '@advisor-kit/runtime/agents/registry';
import { workerAdapters } from '@advisor-kit/runtime/run/workers';
import type { Kit } from '@advisor-kit/runtime/system/kit';
import { flagOf, type Operation } from '@advisor-kit/runtime/system/operation';
import { createCliKit } from '../src/adapters.js';
import { allOperations } from '../src/commands.js';
import { type Field, fieldsOf, flagUsage, helpOf, placeholderOf } from '../src/flags.js';

const marker = '<!-- `pnpm build` writes everything below this line. -->';

const table = (rows: string[][]) =>
  rows
    .toSpliced(1, 0, rows[0]?.map((heading) => '-'.repeat(heading.length)) ?? [])
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

function inputsOf(operation: Operation) {
  const { positionals, flags } = fieldsOf(operation);
  const input = (field: Field, name: string, usage: string, help: string) => {
    const mark = operation.userOnly?.includes(field.name) ? ' **User only**' : '';
    return { name, line: `- \`${usage}\`${help && `: ${help}.`}${mark}` };
  };
  return [
    ...positionals.map((it) => input(it, placeholderOf(it), placeholderOf(it), it.help)),
    ...flags.map((it) => input(it, flagOf(it.name), flagUsage(it), helpOf(it))),
  ];
}

/** An input is explained under the first command that has it. Later ones point there. */
function commandSections(operations: Operation[]): string {
  const explainedIn = new Map<string, string>();
  const sections = operations.map((operation) => {
    const { command, summary, tool } = operation;
    const lines: string[] = [];
    const shared = new Map<string, string[]>();
    for (const { name, line } of inputsOf(operation)) {
      const first = explainedIn.get(line);
      if (first) {
        shared.set(first, [...(shared.get(first) ?? []), `\`${name}\``]);
      } else {
        explainedIn.set(line, command);
        lines.push(line);
      }
    }
    for (const [first, names] of shared) {
      lines.push(`- As in [${first}](#${first.replaceAll(' ', '-')}): ${names.join(', ')}.`);
    }
    const about = `${summary}.${tool ? ` Tool: \`${tool.name}\`.` : ''}`;
    return [`## ${command}`, about, lines.join('\n')].filter(Boolean).join('\n\n');
  });
  return sections.join('\n\n');
}

function settingsLists(): string {
  const list = (canTighten: boolean) =>
    settingKeys
      .filter((key) => Boolean(settingOf(key).tighten) === canTighten)
      .map((key) => {
        const { about, default: value } = settingOf(key);
        const shown = JSON.stringify(value).replaceAll('"', '');
        return `- \`${key}\`${/^(null|\[\]|\{\})$/.test(shown) ? '' : ` (\`${shown}\`)`}: ${about}.`;
      })
      .join('\n');
  return [
    '## Keys that only you can set',
    list(false),
    '## Keys that a project or an agent may tighten',
    list(true),
  ].join('\n\n');
}

const modes: Record<Mode, [title: string, page: string, about: string]> = {
  consult: ['Consult', 'guides/consult', 'The worker asks one focused question'],
  lead: ['Lead', 'guides/lead', 'The advisor picks the next step after each turn'],
  review: ['Review', 'guides/review', 'The advisor raises notes after each turn'],
  guard: ['Guard', 'guides/guard', 'Code blocks a destructive command before it runs'],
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
  return paddedTable([['Mode', 'What happens', ...agents.map(({ name }) => name)], ...rows]);
}

/** As the formatter would pad it, which checks the README and not the generated pages. */
function paddedTable(cells: string[][]): string {
  const width = (column: number) => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  return table(cells.map((row) => row.map((cell, column) => cell.padEnd(width(column)))));
}

async function rolesTable(kit: Kit): Promise<string> {
  const rows = [];
  for (const { name, headless } of await workerAdapters(kit)) {
    const id = (await headless?.())?.program;
    if (!id) continue;
    const launch = isAcpId(id) ? acpLaunches[id] : undefined;
    const role = (key: 'worker' | 'advisor', flag: string) =>
      launch && !launch[key] ? 'no' : `\`${flag} ${id}\``;
    const reached = launch ? 'Agent Client Protocol' : 'its own command line';
    rows.push([name, role('worker', '--worker'), role('advisor', '--via'), reached]);
  }
  return paddedTable([['Agent', "A run's worker", 'Advisor', 'Started through'], ...rows]);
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

const kit = createCliKit({});
const operations = (await allOperations(kit)).filter(({ internal }) => !internal);
fill('docs/reference/commands.md', commandSections(operations));
fill('docs/reference/configuration.md', settingsLists());
fillBetween('README.md', 'modes', modesTable());
fillBetween('README.md', 'roles', await rolesTable(kit));
