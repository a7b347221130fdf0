// Renders shim.sh for one git hook, between the marks by which we recognise our own lines.
import lookAhead from '../../git/changes/look-ahead.sh?raw';
import { hooksWithStdin } from '../../hooks/git/event-changes.ts';
import { renderScript } from '../../system/shell-script.ts';
import shim from './shim.sh?raw';

export const shebang = '#!/bin/sh\n';
export const shimMark = '# Written by `agenthooks install`';
export const shimEnd = '# End of agenthooks. Lines that are added below run too.\n';
/** `<hooks directory>.chained` holds the scripts that our shims replaced, and now call. */
export const chainedSuffix = '.chained';

/** In the order in which `git lfs install` writes them. It stops at the first that is taken. */
export const lfsHooks = ['pre-push', 'post-checkout', 'post-commit', 'post-merge'];

export interface ShimRequest {
  hook: string;
  /** It is in our own directory, and so also calls the hook that git would find without our core.hooksPath. */
  forwards: boolean;
  /** When our hooks may have work. `displaced` is for a shim that only watches these others. */
  when: 'unless-idle' | 'never' | { displaced: readonly string[] };
}

/** All but the shebang. */
export function renderShim({ hook, forwards, when }: ShimRequest): string {
  const isLfs = lfsHooks.includes(hook);
  // `git lfs install` prints the start of a hook that is in its way.
  const lfsRemark = isLfs ? '# It calls git-lfs already, so `git lfs install --skip-repo` is all that needs.\n' : '';
  const script = renderScript(lookAhead + shim, {
    hook,
    ah_when: typeof when === 'string' ? when : 'displaced',
    ah_watched: typeof when === 'string' ? '' : when.displaced.join(' '),
    ah_forwards: forwards ? 'yes' : '',
    ah_has_stdin: hooksWithStdin.includes(hook) ? 'yes' : '',
    ah_is_lfs: isLfs ? 'yes' : '',
  });
  return `${shimMark}, and removed by \`agenthooks uninstall\`.\n${lfsRemark}${script}${shimEnd}`;
}
