import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../scratch.js';

export const pinnedPrograms = {
  claude: { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  codex: { name: '@openai/codex', version: '0.177.3' },
  gemini: { name: '@google/gemini-cli', version: '0.72.0' },
  opencode: { name: 'opencode-ai', version: '1.19.5' },
  copilot: { name: '@github/copilot', version: '1.0.102' },
  qwen: { name: '@qwen-code/qwen-code', version: '0.24.4' },
  'cc-safety-net': { name: 'cc-safety-net', version: '2.4.5' },
  verdaccio: { name: 'verdaccio', version: '6.8.0' },
  'ralph-tui': { name: 'ralph-tui', version: '0.11.0' },
  bun: { name: 'bun', version: '1.5.0' },
  ralphy: { name: 'ralphy-cli', version: '4.7.2' },
  skills: { name: 'skills', version: '1.5.18' },
};

export const hostCache =
  process.env.ADVISOR_KIT_HOST_CACHE || join(homedir(), '.cache/advisor-kit/hosts');

/** The path of a pinned program, installed from npm on first use. */
export async function installProgram(program: keyof typeof pinnedPrograms): Promise<string> {
  const { name, version } = pinnedPrograms[program];
  const folder = join(hostCache, `${program}-${version}`);
  const path = join(folder, 'node_modules/.bin', program);
  if (existsSync(path)) return path;

  // The rename is atomic, so nobody sees half an install and a lost race costs only time.
  mkdirSync(hostCache, { recursive: true });
  const staging = mkdtempSync(`${folder}.partial-`);
  try {
    const manifest = { dependencies: { [name]: version }, allowScripts: { [name]: true } };
    writeFiles(staging, { 'package.json': JSON.stringify(manifest) });
    await execa('npm', ['install', '--no-audit', '--no-fund', '--prefix', staging], {
      cwd: staging,
    });
    renameSync(staging, folder);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
  return path;
}
