// `pnpm demo:picture` plays the demo's night, and draws what it printed as docs/images/night.svg.
// It also takes docs/images/page.png, for which it needs Chromium.
import { join } from 'node:path';
import { repositoryRoot, type Scratch, writeFiles } from '@advisor-kit/testkit';
import { launchBrowser, startUi } from '@advisor-kit/testkit/browser';
import { runArgs, runCommand, setStage } from './stage.js';

const file = 'docs/images/night.svg';
const pageFile = 'docs/images/page.png';
const label = 'Scripted demo: a real run of Claude Code, with every model reply written beforehand';
const columns = 104;
const cell = { width: 7.83, height: 18 };
const margin = 16;
const bar = 32;
const signs: Record<string, string> = {
  '▸': 'task',
  '✓': 'good',
  '✗': 'bad',
  '!': 'bad',
  '⊘': 'bad',
  '↩': 'quiet',
  '·': 'quiet',
};
const style = `text { font: 13px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; fill: #e4e7ea; white-space: pre }
.task { fill: #6cc4e0 } .good { fill: #5cc586 } .bad { fill: #ff8079 } .wait { fill: #e9b44c } .quiet { fill: #9ba4ad }`;

const escaped = (text: string) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const paint = (kind: string, text: string) => `<tspan class="${kind}">${escaped(text)}</tspan>`;

function drawLine(whole: string): string {
  const line = whole.length > columns ? `${whole.slice(0, columns - 1)}…` : whole;
  const [, time, sign = '', text = ''] = /^(\d\d:\d\d:\d\d) (\S) (.*)$/.exec(line) ?? [];
  if (!time) return line.startsWith('[') ? paint('quiet', line) : escaped(line);
  const kind = signs[sign] ?? 'wait';
  return `${paint('quiet', time)} ${sign === '▸' ? `${paint(kind, sign)} ${escaped(text)}` : paint(kind, `${sign} ${text}`)}`;
}

function draw(lines: string[]): string {
  const width = Math.ceil(columns * cell.width) + 2 * margin;
  const top = (row: number) => bar + margin / 2 + (row + 1) * cell.height;
  const height = top(lines.length);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" xml:space="preserve">
<title>A night of advisor run. ${label}.</title>
<style>${style}</style>
<rect width="${width}" height="${height}" rx="8" fill="#15181b"/>
<path d="M0 ${bar}H${width}" stroke="#30363c"/>
<text x="${width / 2}" y="21" text-anchor="middle" class="wait">${label}</text>
${lines.map((line, row) => `<text x="${margin}" y="${top(row)}">${drawLine(line)}</text>`).join('\n')}
</svg>
`;
}

async function photograph(scratch: Scratch): Promise<Buffer> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
    await page.goto((await startUi(scratch)).url);
    const { y = 0 } = (await page.locator('#tasks').boundingBox()) ?? {};
    // The first line names the temporary folder.
    const style = '#outcome > :first-child { visibility: hidden }';
    return await page.screenshot({
      fullPage: true,
      style,
      clip: { x: 0, y: 0, width: 1200, height: y },
    });
  } finally {
    await browser.close();
  }
}

const { scratch, strike } = await setStage('claude');
try {
  const { stdout, stderr } = await scratch.advisor(runArgs);
  // Blank lines part the terms, the events, the list of tasks and the summary.
  const [, events, , summary] = String(stdout).split('\n\n');
  if (!events || !summary) throw new Error(`The night ended unfinished:\n${stdout}\n${stderr}`);
  const text = `$ ${runCommand}\n[…]\n${events}\n[…]\n${summary}`;
  if (text.includes(scratch.root)) throw new Error(`The picture would show a path:\n${text}`);
  writeFiles(repositoryRoot, {
    [file]: draw(text.split('\n')),
    [pageFile]: await photograph(scratch),
  });
  console.log(`Wrote ${join(repositoryRoot, file)} and ${pageFile}`);
} finally {
  await strike();
}
