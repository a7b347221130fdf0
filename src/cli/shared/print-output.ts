import { isTerminal, openTerminal } from '../../hooks/report/terminal.ts';
import { showControlsInOutput } from '../../system/control-characters.ts';
import { writeStdout } from '../../system/stdio.ts';

/** Prints a job's output or a diff, in any number of pieces. A pipe gets the exact bytes, and a terminal only text and colours. */
export function createOutputPrinter(): (piece: string | Uint8Array) => void {
  if (!isTerminal(1)) return writeStdout;
  const { hasColor } = openTerminal('stdout');
  const decoder = new TextDecoder();
  return (piece) => {
    const text = typeof piece === 'string' ? piece : decoder.decode(piece, { stream: true });
    const shown = showControlsInOutput(text, hasColor);
    // A colour that is left on would hide or tint what follows.
    writeStdout(shown.includes('\x1b') ? `${shown}\x1b[0m` : shown);
  };
}
