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
  const isLive = isTerminal(stream === 'stdout' ? 1 : 2) && process.env.TERM !== 'dumb';
  const hasColor = isLive && !process.env.NO_COLOR;
  return {
    write: stream === 'stdout' ? writeStdout : writeStderr,
    isLive,
    hasColor,
    paint: (color, text) =>
      hasColor ? process.getBuiltinModule('node:util').styleText(color, text, { validateStream: false }) : text,
  };
}

export function isTerminal(descriptor: number): boolean {
  // Loading node:tty takes longer than ruling it out.
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule('node:tty').isatty(descriptor);
}

export function hasControllingTerminal(): boolean {
  try {
    closeSync(openSync('/dev/tty', 'r'));
    return true;
  } catch {
    return false;
  }
}
