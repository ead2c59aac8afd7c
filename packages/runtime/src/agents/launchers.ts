// A host's config names only these small scripts. An upgrade rewrites them and leaves the config
// alone, so Codex keeps its trust, and they carry what a host strips from the environment.

import { delimiter, dirname, join, resolve } from 'node:path';
import { failed, shellWord } from '@advisor-kit/core';
import { vendorIds } from '@advisor-kit/core/pairing';
import type { Kit } from '../system/kit.js';
import { findProgram } from '../system/process.js';
import type { FileEdit, Json } from './adapter.js';
import type { WorkerHook, WorkerSetup } from './headless.js';
import { type ConditionTable, rawPattern } from './hook-conditions.js';
import type { HookRow } from './hooks.js';
import { hostFolderVariables } from './registry.js';

/** `advisor` is the command itself, and `hook` the fast entry. */
export const launcherPath = (kit: Pick<Kit, 'home'>, host: string, name: 'advisor' | 'hook') =>
  join(kit.home, 'hosts', host, name);

/** Known to every hook launcher and to no host. `doctor` sends it through the whole chain. */
export const probeHook: HookRow = {
  id: 'probe',
  event: 'Probe',
  gates: [{ marker: 'probe', for: 'session_id' }],
  load: async () => async (payload) => ({ output: { answered: payload.session_id } }),
};

/** Only the folders that matter, so that another shell's PATH does not look like an upgrade. */
function programFolders(kit: Kit, node: string): string[] {
  const found = [...vendorIds, 'git'].flatMap((name) => findProgram(kit, name) ?? []);
  return [...new Set([...found, node].map((program) => dirname(program)))];
}

function preamble(kit: Kit, node: string): string[] {
  const recorded = hostFolderVariables.flatMap((name) => {
    const path = kit.env[name] && resolve(kit.cwd, kit.env[name]);
    return path ? [`[ -n "$${name}" ] || export ${name}=${shellWord(path)}`] : [];
  });
  return [
    '#!/bin/sh',
    '# Written by `advisor install`, which also brings it up to date.',
    `export ADVISOR_HOME=${shellWord(kit.home)}`,
    `export PATH="\${PATH:+$PATH:}"${shellWord(programFolders(kit, node).join(delimiter))}`,
    ...recorded,
  ];
}

/** A guard has to hold even when Node or the kit is gone, so the shell itself denies. */
function denials(rows: readonly HookRow[]): string[] {
  return rows
    .filter((row) => row.failClosed)
    .flatMap(({ id, gates }) =>
      gates.flatMap((condition) => {
        if (!('field' in condition)) return [];
        const pattern = rawPattern(condition);
        return `[ "$1" = ${id} ] && grep -Eq ${shellWord(pattern)} && echo "$gone" >&2 && exit 2`;
      }),
    );
}

function script(path: string, lines: string[]): FileEdit {
  return { kind: 'file', path, content: `${lines.join('\n')}\n`, executable: true };
}

/** The `advisor` launcher and, for a host with hooks, the `hook` launcher. */
export function launcherEdits(kit: Kit, host: string, rows: readonly HookRow[] = []): FileEdit[] {
  if (process.platform === 'win32') {
    throw failed(
      'unsupported_system',
      'Installing into a host needs a POSIX shell, which Windows lacks.',
      'Run the host and `advisor install` inside WSL.',
    );
  }
  const [node = '', bin = ''] = kit.command;
  const start = (entry: string, ...args: string[]) => [
    ...preamble(kit, node),
    `node=${shellWord(node)}`,
    // Upgrading Node often removes the old folder.
    '[ -x "$node" ] || node=$(command -v node)',
    `entry=${shellWord(entry)}`,
    `[ -x "$node" ] && [ -f "$entry" ] && exec "$node" "$entry" ${[...args, '"$@"'].join(' ')}`,
    `gone="advisor-kit is no longer at $entry, or Node is gone. Run advisor install again."`,
  ];
  const giveUp = ['echo "$gone" >&2', 'exit 1'];
  const advisor = script(launcherPath(kit, host, 'advisor'), [...start(bin), ...giveUp]);
  if (rows.length === 0) return [advisor];

  const hookEntry = resolve(bin, '../../dist/hook.cjs');
  const table: ConditionTable = Object.fromEntries(
    [...rows, probeHook].map(({ id, gates, failClosed }) => [id, { gates, failClosed }]),
  );
  const hook = start(hookEntry, host, shellWord(JSON.stringify(table)));
  return [advisor, script(launcherPath(kit, host, 'hook'), [...hook, ...denials(rows), ...giveUp])];
}

/** The command line that a host's config gives for our hooks, before a row's id. */
export const hookCommand = (kit: Pick<Kit, 'home'>, host: string): string =>
  shellWord(launcherPath(kit, host, 'hook'));

/** How a host starts our MCP server. */
export const serverCommand = (kit: Pick<Kit, 'home'>, host: string) => ({
  command: launcherPath(kit, host, 'advisor'),
  args: ['mcp', '--host', host],
});

/** The rows' definitions by event, in the format of `hooks.json` that most hosts share. */
function groupByEvent(command: string, rows: readonly WorkerHook[]): Record<string, Json[]> {
  const table: Record<string, Json[]> = {};
  for (const { id, event, matcher, options } of rows) {
    if (!event) continue;
    const hooks = [{ type: 'command', command: `${command} ${id}`, ...options }];
    table[event] ??= [];
    table[event].push(matcher === undefined ? { hooks } : { matcher, hooks });
  }
  return table;
}

/** What an install writes into a host's `hooks.json`. */
export const hooksFor = (kit: Kit, host: string, rows: readonly HookRow[]) =>
  groupByEvent(hookCommand(kit, host), rows);

/** The run's hooks and the host's `own` by event, in the format that an install writes. */
export const hookTable = ({ rows, hookCommand }: WorkerSetup, own: readonly WorkerHook[]) =>
  groupByEvent(hookCommand, [...own, ...rows]);
