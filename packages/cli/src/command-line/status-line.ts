import { oneLine, plainText } from '@advisor-kit/core';

interface Terminal {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 120;
const eraseLine = '\r\x1b[K';

/** One line of progress that leaves no trace. It reads no keys, so Ctrl-C stays a signal. */
export function createStatusLine(terminal: Terminal, animated: boolean) {
  const started = Date.now();
  let timer: NodeJS.Timeout | undefined;
  let current = '';

  function draw(): void {
    const elapsed = Date.now() - started;
    const frame = frames[Math.floor(elapsed / frameMs) % frames.length];
    const line = `${frame} ${Math.floor(elapsed / 1000)} s  ${current}`;
    terminal.write(eraseLine + oneLine(line, (terminal.columns || 80) - 1));
  }

  function clear(): void {
    if (timer) terminal.write(eraseLine);
    clearInterval(timer);
    timer = undefined;
  }

  return {
    clear,
    /** An empty text ends the animation, before a prompt or a live view takes the terminal. */
    progress(text: string): void {
      current = text;
      if (!text) clear();
      if (!text || !animated) return;
      timer ??= setInterval(draw, frameMs).unref();
      draw();
    },
    warn(text: string): void {
      terminal.write(`${timer ? eraseLine : ''}${plainText(text)}\n`);
    },
  };
}
