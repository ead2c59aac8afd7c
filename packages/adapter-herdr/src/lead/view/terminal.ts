import type { ReadStream, WriteStream } from 'node:tty';
import { isActive } from '@advisor-kit/core/lead';
import type { Display } from '../supervision.js';
import { clockTime, page, type Row, type Scene, type Tone } from './page.js';

export type Control = 'pause' | 'resume' | 'stop';

export interface TerminalOptions {
  output: WriteStream;
  /** Absent where no key can be read. */
  input?: ReadStream;
  colour: boolean;
  now(): Date;
  control(verb: Control): void;
}

const styles: Record<Tone, string> = {
  plain: '0',
  strong: '1',
  faint: '2',
  leading: '1;32',
  held: '1;33',
  paused: '1;36',
  done: '1;32',
  stopped: '1;31',
};
/** The alternate screen, with no cursor and no wrapping. */
const enter = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const leave = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const interrupt = '\x03';
const keptNotices = 20;
/** Herdr takes this from a pane that leaves the alternate screen. */
const scrollbarColumns = 1;

/** Takes the whole terminal until `close`, which leaves the last page in the scrollback. */
export function terminalDisplay(options: TerminalOptions): Display & { close(): void } {
  const { output, input, colour, now, control } = options;
  let shown: Pick<Scene, 'lead' | 'activity'> | undefined;
  let notices: string[] = [];
  let confirming = false;
  const styled = ({ text, tone }: Row) => (colour ? `\x1b[${styles[tone]}m${text}\x1b[0m` : text);

  function keys(): string {
    if (!input || !isActive(shown?.lead)) return '';
    if (confirming) return 'Stop the lead? y yes · n no';
    return shown?.lead.state === 'leading' ? 'p pause · s stop' : 'r resume · s stop';
  }

  function rows(hint: string, margin = 0): string[] {
    const scene = shown && { ...shown, notices, keys: hint };
    const columns = (output.columns || 80) - margin;
    return scene ? page(scene, columns, output.rows || 24).map(styled) : notices;
  }

  const draw = () => void output.write(`\x1b[H\x1b[2K${rows(keys()).join('\r\n\x1b[2K')}\x1b[J`);

  /** A paste arrives as one piece, and so matches no key. */
  function onKey(data: Buffer): void {
    const key = data.toString().toLowerCase();
    if (key === interrupt || (confirming && key === 'y')) control('stop');
    else if (!confirming && key === 'p') control('pause');
    else if (!confirming && key === 'r') control('resume');
    confirming = !confirming && key === 's';
    draw();
  }

  // A pane that closes takes the terminal away before the signal arrives.
  for (const stream of [output, input]) stream?.on('error', () => {});
  output.on('resize', draw).write(enter);
  input?.setRawMode(true).on('data', onKey).resume();
  return {
    show(lead, activity) {
      if (lead === shown?.lead && activity === shown.activity) return;
      shown = { lead, activity };
      draw();
    },
    notice(text) {
      notices = [...notices, `${clockTime(now())} ${text}`].slice(-keptNotices);
      draw();
    },
    bell: () => void output.write('\x07'),
    close() {
      input?.off('data', onKey).setRawMode(false).pause();
      output.off('resize', draw).write(`${leave}${rows('', scrollbarColumns).join('\n')}\n\n`);
    },
  };
}
