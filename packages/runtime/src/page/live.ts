// What `advisor ui` shows: the frame that loads first, and the view that replaces its content
// whenever a run or a review has changed.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { formatLocalTime, oneLine } from '@advisor-kit/core';
import type { LivePage } from '../report/details.js';
import { gatherReport } from '../report/gather.js';
import { reviewScope, reviewStates } from '../review/state.js';
import { reviewStatus } from '../review/status.js';
import { isRefused, type Run, runs, taskRecords } from '../run/state.js';
import { isAlive, listRuns } from '../run/view.js';
import { listSegments, readJournal, segmentPath } from '../system/journal.js';
import type { Kit } from '../system/kit.js';
import { stampOf } from '../system/poll.js';
import { projectRoot } from '../system/project.js';
import { badge, frame, html, type Markup, notice } from './markup.js';
import { drawReport } from './report.js';
import { drawReviews, reviewTones } from './reviews.js';

export interface Wanted extends LivePage {
  /** By default the latest. */
  run?: string;
  reviews: boolean;
}

const listed = { runs: 30, reviews: 20 };

const brand = html`<b class="brand">advisor-kit</b>`;

/** Holds nothing of the user's, so it needs no token. */
export const shell = `<!doctype html>\n${frame(
  'advisor-kit',
  html`<link rel="icon" href="data:,"><script type="module" src="/page.js"></script>`,
  html`<div id="view"><nav>${brand}</nav><main id="loading" aria-busy="true"><p class="quiet">Loading…</p><i></i><i></i><i></i></main></div>
<p id="link" role="status">Connecting</p><p id="trouble" role="alert"></p><p id="outcome-of-action" role="status"></p>
<noscript>This page needs JavaScript. <code>advisor report --out night.html</code> saves one that does not.</noscript>`,
)}`;

/** Differs once something that a view shows has been stored. Each write renames a file in its folder. */
export async function stampOfView(kit: Kit, run = ''): Promise<string> {
  const [newest = 1] = await listSegments(kit);
  const folders = [runs, taskRecords(run), reviewStates].map((it) => dirname(it.path(kit, '')));
  return `${stampOf([segmentPath(kit, newest), ...folders])} ${await isAlive(kit, run)}`;
}

function drawPicker(all: Run[], chosen: string | undefined) {
  const links = all
    .slice(0, listed.runs)
    .map(
      ({ id, goal, startedAt, status }) =>
        html`<a href="/?run=${encodeURIComponent(id)}" aria-current="${String(id === chosen)}"><span>${oneLine(goal, 80)}</span><small>${id} · ${formatLocalTime(startedAt).slice(0, 16)} · ${status.kind}</small></a>`,
    );
  return (
    all.length > 1 &&
    html`<details id="picker"><summary>All runs</summary><div class="card">${links}</div></details>`
  );
}

const noRun = notice(
  'No run yet',
  html`Start one in a terminal, and it appears here as it works.<code class="command">advisor run --tasks TASKS.md --check "npm test"</code>`,
);

/** Outside a repository, it covers every project. */
export async function readView(kit: Kit, wanted: Wanted) {
  const root = projectRoot(kit.cwd);
  const scope = existsSync(join(root, '.git')) ? reviewScope(root) : undefined;
  const isHere = (folder: string) => !scope || reviewScope(folder) === scope;
  const all = (await listRuns(kit)).filter((it) => !isRefused(it) && isHere(it.cwd)).reverse();
  const run = wanted.reviews ? undefined : (wanted.run ?? all[0]?.id);
  // Taken first, so that a change while the view is read makes it stale.
  const stamp = await stampOfView(kit, run);
  const conversations = (await reviewStatus(kit)).conversations.filter(({ cwd }) => isHere(cwd));
  const notes = conversations.flatMap((it) => it.notes).length;

  async function content(): Promise<[title: string, Markup]> {
    if (run) {
      const report = await gatherReport(kit, { run, live: wanted });
      return [report.headline, drawReport(report, true)];
    }
    if (!wanted.reviews) return ['No run yet', noRun];
    const entries = await readJournal(kit, { mode: 'review', limit: 1000 });
    const endings = entries.filter(({ event, project }) => reviewTones[event] && isHere(project));
    return ['Reviews', drawReviews(conversations, endings.slice(-listed.reviews))];
  }

  const [title, main] = await content();
  const tab = (href: string, isCurrent: boolean, label: Markup) =>
    html`<a href="${href}" aria-current="${String(isCurrent)}">${label}</a>`;
  const tabs = [
    tab('/', !wanted.reviews, html`Run`),
    tab('/?reviews', wanted.reviews, html`Reviews ${notes > 0 && badge('attention', `${notes}`)}`),
  ];
  const view = html`<nav>${brand}${tabs}${drawPicker(all, run)}</nav><main id="main">${main}</main>`;
  return { stamp, run, title, html: view.source };
}
