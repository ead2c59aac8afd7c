// A host's file tools work in its own process, outside the sandbox. So a hook holds them to the
// same policy. It runs at each such call, and loads nothing of the kit.
import { randomUUID } from 'node:crypto';
import { readlinkSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { shellWord } from '@advisor-kit/core';
import { typeToolCall } from '@advisor-kit/core/agents';
import type { HookPayload } from '../agents/hook-conditions.js';
import { isWithinAny, type Policy } from '../system/confinement.js';

export interface ToolConfinement {
  host: string;
  home: string;
  clone: string;
  /** Undefined after `--no-sandbox`. */
  policy?: Policy;
}

const maxLinks = 40;

/** The file that `path` reaches, also where it does not exist yet or is a link that leads nowhere. */
function destination(path: string, links = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const named = join(destination(dirname(path), links), basename(path));
    const target = linkTarget(named);
    if (target === undefined) return named;
    if (links > maxLinks) throw new Error(`${path} is a loop of links.`);
    return destination(isAbsolute(target) ? target : `${dirname(named)}/${target}`, links + 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Why the call is refused, for the worker. */
export function refusalOf(
  { host, home, clone, policy }: ToolConfinement,
  { cwd = clone, tool_name, tool_input }: HookPayload,
): string | undefined {
  const { kind, paths = [] } = typeToolCall(host, tool_name, tool_input);
  if (kind === 'agent' && Object(tool_input).isolation) {
    return `Work in another tree would not become part of this task. Start the agent without "isolation".`;
  }
  if (!policy) return undefined;
  const { writable, readable, hidden } = policy;
  const isAllowed = (path: string) => {
    if (kind === 'edit') return isWithinAny(writable, path);
    // A search also enters what lies below. In /proc, the host would read its own keys.
    const closed = [...hidden, '/proc'];
    const overlaps = isWithinAny(closed, path) || closed.some((it) => isWithinAny([path], it));
    return !overlaps || isWithinAny([...writable, ...readable], path);
  };
  const refused = paths.find((typed) => {
    const expanded = typed.trim().replace(/^~(?=\/|$)/, () => home);
    const whole = isAbsolute(expanded) ? expanded : `${cwd}/${expanded}`;
    // A host may drop `..` before it follows a link, or after.
    return ![whole, join(whole)].every((path) => isAllowed(destination(path)));
  });
  if (refused === undefined) return undefined;
  return `The sandbox of this run does not let you ${kind === 'edit' ? 'write' : 'read'} ${refused}. Work in ${clone}, and keep scratch files in $TMPDIR.`;
}

/** The original follows the `exec` and never runs there. It lets the user's own rules match. */
export function confinedCommand(confine: string, temporary: string, command: string): string {
  const file = join(temporary, `command-${randomUUID()}`);
  writeFileSync(file, command, { flag: 'wx' });
  return `exec ${shellWord(confine)} ${shellWord(`. ${shellWord(file)}`)}\n${command}`;
}
