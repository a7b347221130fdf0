// A screen that is drawn again each second, until the person leaves it.
import { once } from 'node:events';
import { whileInterruptible } from '../../system/process/interruption.ts';
import { writeStdout } from '../../system/stdio.ts';

export const tickMs = 1000;

// The alternate screen, no cursor, and no wrapping, in case the terminal finds a character wider than we do.
const enter = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const leave = '\x1b[?7h\x1b[?25h\x1b[?1049l';
const keys = { quit: ['q', 'Q', '\x03', '\x04'], suspend: '\x1a' };

/** Shows the lines that `render` gives for the terminal's size. However it ends, the terminal is left as it was found. */
export async function showLiveScreen(render: (columns: number, rows: number) => string[]): Promise<void> {
  const { stdout } = process;
  const keyboard = process.stdin.isTTY ? process.stdin : undefined;
  const ending = new AbortController();
  let drawn = '';
  const take = (): void => {
    keyboard?.setRawMode(true);
    writeStdout(enter);
    drawn = '';
  };
  const release = (): void => {
    writeStdout(leave);
    keyboard?.setRawMode(false);
  };
  const draw = (): void => {
    try {
      const [columns, rows] = [stdout.columns || 80, stdout.rows || 24];
      const lines = render(columns, rows);
      const frame = Array.from({ length: rows }, (_, row) => `\x1b[${row + 1};1H\x1b[2K${lines[row] ?? ''}`).join('');
      if (frame !== drawn && !writeStdout(frame)) ending.abort();
      drawn = frame;
    } catch (error) {
      ending.abort({ error });
    }
  };
  const redraw = (): void => {
    drawn = '';
    draw();
  };
  const onKeys = (typed: Buffer): void => {
    if (keys.quit.some((key) => typed.includes(key))) ending.abort();
    else if (typed.includes(keys.suspend)) {
      release();
      // This returns once the shell has brought the job back.
      process.kill(0, 'SIGTSTP');
      take();
      draw();
    }
  };
  await whileInterruptible(async (interruption) => {
    const signal = AbortSignal.any([interruption, ending.signal]);
    // A terminal that has closed fails each read, and each change of mode.
    keyboard?.on('error', () => ending.abort()).on('data', onKeys);
    take();
    stdout.on('resize', redraw);
    const timer = setInterval(draw, tickMs);
    try {
      draw();
      if (!signal.aborted) await once(signal, 'abort');
    } finally {
      clearInterval(timer);
      stdout.off('resize', redraw);
      release();
      keyboard?.pause();
    }
  });
  if (ending.signal.reason?.error) throw ending.signal.reason.error;
}
