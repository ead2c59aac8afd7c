import { resetTimeIn } from '@advisor-kit/core/failures';
import { supervisorRules } from '@advisor-kit/core/supervisor';

const resets = /resets (?:([a-z]{3}) (\d{1,2}),? (?:at )?)?(\d{1,2})(?::(\d\d))? ?([ap]m)/i;
const hour = 3_600_000;

/**
 * When the usage limit on screen resets. Hosts print this machine's local time. Undefined when they
 * name none, or one that must have passed, so that the lead tries again soon.
 */
export function resetTimeOnScreen(notice: string, now: Date): Date | undefined {
  const [, month, day, hours, minutes = '00', half] = resets.exec(notice) ?? [];
  if (!hours) return resetTimeIn(notice, now);
  const date = month ? `${month} ${day} ${now.getFullYear()}` : now.toDateString();
  const time = new Date(`${date} ${hours}:${minutes} ${half}`);
  if (time <= now && month) time.setFullYear(time.getFullYear() + 1);
  else if (time <= now) time.setDate(time.getDate() + 1);
  const furthest = (month ? 31 * 24 : supervisorRules.undatedResetHours) * hour;
  return time.getTime() - now.getTime() <= furthest ? time : undefined;
}
