/** Collects text of any length in bounded memory, keeping its start and its end. */
export function boundedText(limit: number) {
  const half = Math.ceil(limit / 2);
  let head = '';
  let tail = '';
  let total = 0;
  return {
    add(chunk: string): void {
      total += chunk.length;
      const room = half - head.length;
      head += chunk.slice(0, room);
      tail += chunk.slice(room);
      if (tail.length > limit) tail = tail.slice(-half);
    },
    text(): string {
      if (total <= limit) return head + tail;
      const end = tail.slice(-half);
      return `${head}\n[… ${total - head.length - end.length} characters left out …]\n${end}`;
    },
  };
}

/** Splits chunks into lines. What a line has beyond `limit` characters is dropped. */
export function lineSplitter(limit: number, onLine: (line: string) => void) {
  let pending = '';
  const flush = () => {
    const line = pending.endsWith('\r') ? pending.slice(0, -1) : pending;
    pending = '';
    if (line) onLine(line);
  };
  return {
    add(chunk: string): void {
      for (const [index, part] of chunk.split('\n').entries()) {
        if (index > 0) flush();
        pending += part.slice(0, limit - pending.length);
      }
    },
    flush,
  };
}
