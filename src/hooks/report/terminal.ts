import { closeSync, fstatSync, openSync } from 'node:fs';
import { writeStderr, writeStdout } from '../../system/stdio.ts';

export interface Terminal {
  write(text: string): void;
  /** Whether a line can be drawn again. */
  isLive: boolean;
  hasColor: boolean;
  paint(color: 'red' | 'green' | 'yellow' | 'cyan' | 'dim', text: string): string;
}

export function openTerminal(stream: 'stdout' | 'stderr'): Terminal {
  const descriptor = stream === 'stdout' ? 1 : 2;
  // Loading node:tty takes longer than ruling it out.
  const isTerminal =
    fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(descriptor);
  const isLive = isTerminal && process.env.TERM !== 'dumb';
  const hasColor = isLive && !process.env.NO_COLOR;
  return {
    write: stream === 'stdout' ? writeStdout : writeStderr,
    isLive,
    hasColor,
    paint: (color, text) =>
      hasColor ? process.getBuiltinModule('node:util').styleText(color, text, { validateStream: false }) : text,
  };
}

export function hasControllingTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}
