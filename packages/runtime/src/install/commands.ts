// `advisor install` and `advisor uninstall`, which show the changes, ask once and make them, and
// `advisor skills build`.
import { resolve } from 'node:path';
import { badInput, failed, plural } from '@advisor-kit/core';
import { renderSkills, writeSkills } from '@advisor-kit/generator';
import * as z from 'zod';
import type { Adapter, InstallPlan } from '../agents/adapter.js';
import {
  adapterPackage,
  findAdapter,
  hosts,
  installedAdapters,
  requireAdapter,
} from '../agents/registry.js';
import { canAsk, confirm } from '../system/confirm.js';
import { record } from '../system/journal.js';
import { type Kit, userHome } from '../system/kit.js';
import { defineOperation } from '../system/operation.js';
import { loadSettings, loadUserSettings } from '../system/settings.js';
import { version } from '../system/version.js';
import { apply, type Change, listInstalled, prepare } from './apply.js';

/** The adapter's plan, with the skills as the user's settings render them. */
export async function planFor(kit: Kit, adapter: Adapter, isNamed = false): Promise<InstallPlan> {
  // An install serves every project, so the one that it is run from has no say.
  const settings = await loadUserSettings(kit);
  const askedFor = isNamed && kit.caller === 'user';
  return adapter.plan(kit, { skills: renderSkills(settings), settings, version, askedFor });
}

interface InstallReport {
  applied: boolean;
  hosts: { host: string; changes: Change[]; nextSteps: string[] }[];
  /** The same for people. `--json` leaves it out. */
  text: string;
}

const isDue = ({ action }: Change) => action !== 'keep';

function describeChanges(kit: Kit, planned: InstallReport['hosts']): string {
  const home = `${userHome(kit.env)}/`;
  const line = ({ action, path, details }: Change) => {
    const notes = action === 'keep' ? ['you have edited it, so it stays as it is'] : details;
    const shown = path.startsWith(home) ? `~/${path.slice(home.length)}` : path;
    return `  ${action.padEnd(6)} ${shown}${notes.map((note) => `\n           ${note}`).join('')}`;
  };
  return planned
    .map(({ host, changes }) =>
      changes.length === 0 ? `${host}: nothing to change` : [host, ...changes.map(line)].join('\n'),
    )
    .join('\n\n');
}

/** Every host is checked before any is changed. A plan's `host` is the owner of its receipt. */
async function applyPlans(
  kit: Kit,
  verb: 'install' | 'uninstall',
  plans: (InstallPlan & { host: string })[],
  { dryRun, yes }: { dryRun?: boolean; yes?: boolean },
): Promise<InstallReport> {
  const planned: InstallReport['hosts'] = [];
  for (const { host, edits, nextSteps } of plans) {
    const { changes } = await prepare(kit, host, edits);
    planned.push({ host, changes, nextSteps: changes.some(isDue) ? nextSteps : [] });
  }
  const report = (applied: boolean, ...paragraphs: string[]) =>
    Object.defineProperty({ applied, hosts: planned } as InstallReport, 'text', {
      value: paragraphs.filter(Boolean).join('\n\n'),
    });
  const shown = describeChanges(kit, planned);
  if (dryRun) return report(false, shown, 'This was a dry run: nothing was changed.');

  const count = planned.flatMap(({ changes }) => changes.filter(isDue)).length;
  const asks = !yes && count > 0;
  if (asks && !canAsk(kit)) {
    throw badInput(
      'needs_confirmation',
      `Nothing was changed: \`advisor ${verb}\` asks first, and ${kit.json ? '--json leaves no room' : 'there is no terminal'} to ask in.`,
      'Add --dry-run to see the changes, or --yes to make them.',
    );
  }
  if (asks && !(await confirm(kit, shown, 'Make these changes?'))) {
    return report(false, 'Nothing was changed.');
  }

  for (const { host, edits } of plans) {
    const changes = await apply(kit, host, edits);
    if (!changes.some(isDue)) continue;
    const text = `${host}: ${plural(changes.filter(isDue).length, 'file')} changed`;
    await record(kit, { mode: 'install', event: verb, text, data: { changes } });
  }
  const steps = planned.flatMap(({ nextSteps }) => nextSteps.map((step) => `\n  - ${step}`));
  const closing =
    verb === 'install'
      ? `Next:${steps.join('')}\n  - Run \`advisor doctor\` to check the install.\n  - Then, in a project, tell your agent: "Ask the advisor what could go wrong with my last commit."`
      : `Your settings and journal stay in ${kit.home}.`;
  const done = count > 0 ? `Changed ${plural(count, 'file')}. ${closing}` : '';
  return report(true, asks ? '' : shown, done);
}

async function detectHosts(kit: Kit): Promise<Adapter[]> {
  const adapters = await installedAdapters(kit);
  const present = await Promise.all(adapters.map((adapter) => adapter.detect(kit)));
  if (present.includes(true)) return adapters.filter((_, index) => present[index]);
  if (adapters.length === 0) {
    throw failed(
      'adapter_missing',
      'No adapter package is installed.',
      `Install one beside @advisor-kit/cli: ${hosts.map(adapterPackage).join(', ')}.`,
    );
  }
  throw failed(
    'no_host',
    `No host was found. Looked for ${adapters.map(({ name }) => name).join(', ')}.`,
    `Put one on PATH, or name it: advisor install ${adapters[0]?.host}`,
  );
}

const hostNames = z.array(z.enum(hosts)).max(20).optional();
const installInput = (byDefault: string) =>
  z.object({
    host: hostNames.describe(`${hosts.join(', ')}; the default is ${byDefault}`),
    dryRun: z.boolean().optional().describe('show the changes and make none'),
    yes: z.boolean().optional().describe('make the changes without asking'),
  });

const install = defineOperation({
  command: 'install',
  summary: 'Set up skills, hooks and the MCP server in your coding agents, or upgrade them',
  input: installInput('every host that is found'),
  positionals: ['host'],
  async run({ host: named = [], ...options }, kit) {
    const adapters = await Promise.all([...new Set(named)].map((it) => requireAdapter(kit, it)));
    const plans = [];
    for (const adapter of adapters.length > 0 ? adapters : await detectHosts(kit)) {
      plans.push({ host: adapter.host, ...(await planFor(kit, adapter, named.length > 0)) });
    }
    return applyPlans(kit, 'install', plans, options);
  },
  render: ({ text }) => text,
});

const isPart = (owner: string) => owner.includes('/');

const uninstall = defineOperation({
  command: 'uninstall',
  summary: 'Undo what install changed, and keep your own edits',
  input: installInput('every host that is installed'),
  positionals: ['host'],
  // Receipts are enough, so this works after an adapter package has been removed.
  async run({ host: named = [], ...options }, kit) {
    const isNamed = (owner: string) => named.some((host) => owner.split('/')[0] === host);
    const owners = (await listInstalled(kit)).filter((it) => named.length === 0 || isNamed(it));
    // A host's parts go before it: its hooks may be all that keeps them read-only.
    const ordered = owners.toSorted((a, b) => Number(isPart(b)) - Number(isPart(a)));
    const plans = ordered.map((host) => ({ host, edits: [], nextSteps: [] }));
    const report = await applyPlans(kit, 'uninstall', plans, options);
    for (const { host, changes } of report.applied ? report.hosts : []) {
      if (hosts.includes(host)) await (await findAdapter(kit, host))?.uninstalled?.(kit);
      for (const { path } of changes.filter((change) => isPart(host) && !isDue(change))) {
        kit.warn(
          `${path} stays, and no hook holds it read-only any more. Delete it unless you need it.`,
        );
      }
    }
    return report;
  },
  render: ({ hosts: undone, text }) =>
    undone.length > 0 ? text : 'There is nothing to uninstall.',
});

const buildSkills = defineOperation({
  command: 'skills build',
  summary: 'Render the skills with your own settings',
  input: z.object({
    out: z.string().min(1).max(4096).describe('the folder that gets one folder per skill'),
  }),
  async run(input, kit) {
    const out = resolve(kit.cwd, input.out);
    const skills = renderSkills(await loadSettings(kit));
    await writeSkills(out, skills);
    return { out, skills: skills.map(({ name }) => name) };
  },
  render: ({ out, skills }) =>
    `Wrote ${plural(skills.length, 'skill')} to ${out}: ${skills.join(', ')}`,
});

export const operations = [install, uninstall, buildSkills];
