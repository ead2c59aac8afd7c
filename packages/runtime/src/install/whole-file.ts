import type { FileEdit } from '../agents/plan.js';
import { digest } from '../platform/store/files.js';
import type { Outcome } from './outcome.js';
import type { WholeFileRecord } from './receipt.js';

/** Without an edit, this undoes the record. */
export function reviseWholeFile(
  before: string | undefined,
  edit: FileEdit | undefined,
  record: WholeFileRecord | undefined,
  ownedByKit: boolean,
): Outcome {
  const isOurs = before === undefined || ownedByKit || record?.written.includes(digest(before));
  if (record && !isOurs && before !== edit?.content && before !== record.previous) {
    return { after: before, record: edit && record, kept: true, details: [] };
  }
  if (!edit) return { after: record?.previous, details: [] };

  const previous = record ? record.previous : isOurs ? undefined : before;
  const replaces = !record && previous !== undefined && previous !== edit.content;
  return {
    after: edit.content,
    record: { kind: 'file', path: edit.path, written: [digest(edit.content)], previous },
    details: replaces ? ['replaces your file until you uninstall'] : [],
  };
}
