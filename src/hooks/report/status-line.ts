import { formatDuration } from '../../system/text.ts';
import type { Terminal } from './terminal.ts';

export interface StatusLine {
  /** Prints above the line. */
  print(text: string): void;
  close(): void;
}

const frames = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const frameMs = 100;
const clearToEnd = '\x1b[K';

/** Shows what is running, by name and start time. */
export function showStatusLine(terminal: Terminal, running: () => [name: string, since: number][]): StatusLine {
  const draw = (): void => {
    const now = Date.now();
    const spinner = terminal.paint('cyan', frames.charAt(Math.floor(now / frameMs) % frames.length));
    const names = running().map(([name, since]) => {
      const elapsed = Math.floor((now - since) / 1000) * 1000;
      return elapsed > 0 ? `${name} ${terminal.paint('dim', formatDuration(elapsed))}` : name;
    });
    // It is drawn after the cursor, without wrapping, and the cursor goes back. So it never erases a hook's prompt.
    if (names.length > 0) terminal.write(`\x1b7\x1b[?7l${clearToEnd}  ${spinner} ${names.join(', ')}\x1b[?7h\x1b8`);
  };
  const timer = setInterval(draw, frameMs);
  return {
    print: (text) => terminal.write(clearToEnd + text),
    close() {
      clearInterval(timer);
      terminal.write(clearToEnd);
    },
  };
}
