import { limit, MiB } from '../system/limits.ts';

/** Gets a line without its newline. Returns the text to log, or undefined for none. */
export type RenderLine = (line: string) => string | undefined;

interface LineRenderer {
  append(chunk: Buffer): void;
  /** Renders a last line that has no newline. */
  end(): void;
}

export function createLineRenderer(render: RenderLine, write: (text: string) => void): LineRenderer {
  const decoder = new TextDecoder();
  const longestLine = limit('jobLineCharacters', 16 * MiB);
  let pending = '';
  const flush = (): void => {
    const text = render(pending);
    pending = '';
    if (text !== undefined) write(text.endsWith('\n') ? text : `${text}\n`);
  };
  return {
    append(chunk) {
      for (const [index, part] of decoder.decode(chunk, { stream: true }).split('\n').entries()) {
        if (index > 0 || pending.length > longestLine) flush();
        pending += part;
      }
    },
    end() {
      pending += decoder.decode();
      if (pending !== '') flush();
    },
  };
}
