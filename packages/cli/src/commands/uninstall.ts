import { type Change, listInstalled } from '@advisor-kit/runtime/install/apply';
import { defineOperation } from '@advisor-kit/runtime/system/operation';
import { findAdapter, hosts } from '../adapters.js';
import { carryOut, installInput } from '../install/carry-out.js';

const isKept = ({ action }: Change) => action === 'keep';

export const operations = [
  defineOperation({
    command: 'uninstall',
    summary: 'Undo what install changed, and keep your own edits',
    input: installInput('the default is every host that is installed'),
    positionals: ['host'],
    // Receipts are enough, so this works after an adapter package has been removed.
    async run({ host: named = [], ...options }, kit) {
      const isNamed = (owner: string) => named.some((host) => owner.split('/')[0] === host);
      const owners = (await listInstalled(kit)).filter((it) => named.length === 0 || isNamed(it));
      // A host's parts go before it: its hooks may be all that holds them in check.
      const ordered = owners.toSorted((a, b) => Number(b.includes('/')) - Number(a.includes('/')));
      const jobs = ordered.map((host) => ({ host, edits: [], nextSteps: [] }));
      const report = await carryOut(kit, 'uninstall', jobs, options);
      for (const host of report.applied ? hosts.filter((it) => owners.includes(it)) : []) {
        await (await findAdapter(kit, host))?.uninstalled?.(kit);
      }
      const parts = report.applied ? report.hosts.filter(({ host }) => host.includes('/')) : [];
      for (const { path } of parts.flatMap(({ changes }) => changes).filter(isKept)) {
        kit.warn(
          `${path} stays, and no hook holds it read-only any more. Delete it unless you need it.`,
        );
      }
      return report;
    },
    render: ({ hosts: undone, text }) =>
      undone.length > 0 ? text : 'There is nothing to uninstall.',
  }),
];
