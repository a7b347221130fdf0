// Tells build output from the other things that git does not track. Only their names can say.
const outputName = /(^|[._-])(out|output|outdir|dist|build|target|debug|release|coverage|gen|generated)$/i;
const outputVariable = /(^|_)(OUT|OUTPUT|OUTDIR|DIST|DEST|DESTDIR|BUILD|TARGET)(_|$)/i;

/** Whether a path's last part is named like build output, or the variable that holds the path is. */
export function namesOutput(name: string, variable = ''): boolean {
  return outputName.test(name) || outputVariable.test(variable);
}

/**
 * Ignore rules for what one commit's build may leave to the next: caches whose tools check each entry against its
 * sources. Cargo's finished programs are not among them, since one outlives its source. Cargo links them again.
 */
export const checkedCaches = [
  ...['debug', 'release'].flatMap((profile) =>
    ['.fingerprint', 'build', 'deps', 'incremental'].map((name) => `**/target/**/${profile}/${name}/`),
  ),
  ...['**/target/CACHEDIR.TAG', '**/.next/cache/', '.turbo/', '.mypy_cache/', '.ruff_cache/', '.eslintcache'],
];
