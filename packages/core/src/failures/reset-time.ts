const minute = 60_000;
const spokenTime =
  /try again at (?:([a-z]{3}) (\d{1,2})(?:st|nd|rd|th), (\d{4}) )?(\d{1,2}:\d\d [AP]M)/i;

const unitMs: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: minute,
  h: 60 * minute,
  d: 1440 * minute,
};
const spokenDelay =
  /(?:retry|try again) (?:in|after) ((?:[\d.]{1,20} ?(?:ms|[smhd][a-z]{0,6}) ?){1,4})/i;

/** The milliseconds in "retry in 1.2s", "try again in 6m0s" or "retry after 20 seconds". */
export function delayIn(message: string): number | undefined {
  const parts = spokenDelay
    .exec(message)?.[1]
    ?.toLowerCase()
    .matchAll(/([\d.]+) ?(ms|[smhd])/g);
  const total = [...(parts ?? [])].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (unitMs[unit] ?? 0),
    0,
  );
  return total > 0 ? Math.ceil(total) : undefined;
}

/** A delay, or the time in Codex's limit message, which is local and leaves out today's date. */
export function resetTimeIn(message: string, now: Date): Date | undefined {
  const delay = delayIn(message);
  if (delay) return new Date(now.getTime() + delay);
  const [, month, day, year, clock] = spokenTime.exec(message) ?? [];
  if (!clock) return undefined;
  const time = Date.parse(`${month ? `${month} ${day} ${year}` : now.toDateString()} ${clock}`);
  // The seconds are left out too, so the minute shown may have begun already.
  return Number.isNaN(time) ? undefined : new Date(Math.max(time, now.getTime() + minute));
}

/** A Retry-After header holds seconds or a date. */
export function retryTimeIn(header: string | undefined, now: Date): Date | undefined {
  if (!header) return undefined;
  const time = new Date(/^\d+$/.test(header) ? now.getTime() + Number(header) * 1000 : header);
  return Number.isNaN(time.getTime()) ? undefined : time;
}
