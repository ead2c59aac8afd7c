// The kit's panes share one column beside their worker, which so keeps half of its width.
import { herdrRules } from '@advisor-kit/core/herdr';
import type { Kit } from '@advisor-kit/runtime';
import { defineDocuments } from '@advisor-kit/runtime/store';
import * as z from 'zod';
import { ignoreHerdrError, type Split } from './client.js';
import type { Herdr } from './connect.js';
import type { PaneRecord } from './records.js';

const sidePane = z.object({ pane: z.string(), beside: z.string() });

/** The panes that the kit has opened on each server, oldest first. Their ids outlive a restart. */
const sidePanes = defineDocuments({
  name: 'herdr-panes',
  version: 1,
  schema: z.object({ panes: z.array(sidePane) }),
});

const { lastWords, promptRows } = herdrRules.endedSupervisor;

/** A supervisor has ended there, and nobody has used the shell since. */
async function isLeftOver({ client }: Herdr, pane: string): Promise<boolean> {
  const { shell_pid: shell, foreground_process_group_id: foreground } =
    (await client.processes(pane).catch(ignoreHerdrError)) ?? {};
  if (shell === undefined || shell !== foreground) return false;
  const rows = ((await client.deepRead(pane).catch(ignoreHerdrError)) ?? '').trim().split('\n');
  const last = rows.filter((row) => row.trim()).slice(-1 - promptRows);
  return last.some((row) => new RegExp(lastWords).test(row.trim()));
}

/** Closes what earlier supervisors left, then has `open` make a pane in the place that it names. */
export async function openBeside(
  kit: Kit,
  herdr: Herdr,
  worker: string,
  open: (where: Split) => Promise<PaneRecord>,
): Promise<string> {
  const { client } = herdr;
  const { tab_id } = await client.pane(worker);
  let opened = '';
  await sidePanes.update(kit, herdr.socket, async (old) => {
    const panes: z.infer<typeof sidePane>[] = [];
    let where: Split = { target_pane_id: worker, direction: 'right' };
    for (const known of old?.panes ?? []) {
      const found = await client.pane(known.pane).catch(ignoreHerdrError);
      const isBeside = known.beside === worker && found?.tab_id === tab_id;
      if (isBeside && (await isLeftOver(herdr, known.pane))) {
        await client.closePane(known.pane).catch(ignoreHerdrError);
      } else if (found) {
        panes.push(known);
        if (isBeside) where = { target_pane_id: known.pane, direction: 'down' };
      }
    }
    opened = (await open(where)).pane_id;
    return { panes: [...panes, { pane: opened, beside: worker }] };
  });
  return opened;
}
