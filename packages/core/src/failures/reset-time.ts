const minute = 60_000;
const spokenTime =
  /try again at (?:([a-z]{3}) (\d{1,2})(?:st|nd|rd|th), (\d{4}) )?(\d{1,2}:\d\d [AP]M)/i;

/** The time in Codex's limit message, which is local and leaves out today's date. */
export function resetTimeIn(message: string, now: Date): Date | undefined {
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
