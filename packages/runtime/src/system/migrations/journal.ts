interface EntryV1 {
  mode: string;
  event: string;
  text: string;
  data?: Record<string, unknown>;
}

/**
 * Version 1 had no sequence numbers, named a task only in `data`, and kept the guard's reason only
 * in the text, after the command's id.
 */
export function journalEntryFromV1(entry: EntryV1): object {
  const { mode, event, text, data } = entry;
  const hasReason = mode === 'guard' && (event === 'hold' || event === 'let_through');
  return {
    ...entry,
    seq: 0,
    ...(data?.task !== undefined && { task: data.task }),
    ...(hasReason && { data: { ...data, reason: text.replace(`${data?.id}: `, '') } }),
  };
}
