import type { Check } from '../check.ts';

const marker = /^(?:\xEF\xBB\xBF)?(?:<{7}|>{7}) /;

/** It looks only for the outer markers, since `=======` also underlines a heading. */
export const mergeConflict: Check = () => ({
  findProblems({ readText }) {
    const text = readText();
    if (!text?.includes('<<<<<<< ') && !text?.includes('>>>>>>> ')) return [];
    return text
      .split('\n')
      .flatMap((line, index) => (marker.test(line) ? { line: index + 1, message: 'is a conflict marker' } : []));
  },
  // With another size, git's own markers look different, and these are part of the text.
  excuses: (_, attributes) => attributes.binary === 'set' || (attributes['conflict-marker-size'] ?? '7') !== '7',
});
