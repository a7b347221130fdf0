import { clientScript } from '../hooks/warm/client-script.ts';

// An older release must not replace a newer one's launcher.
export const launcherVersion = 2;

export const launcherScript = `# agenthooks launcher ${launcherVersion}. Written by \`agenthooks install\`.
# Entries and git shims source this file, with its path in $ah and the executable's arguments in "$@".
# It needs no PATH, and returns only when there is nothing to run.
[ "\${AGENTHOOKS-}" = 0 ] && return

ah_directory=$PWD
while [ -n "$ah_directory" ] && [ ! -e "$ah_directory/.git" ]; do ah_directory=\${ah_directory%/*}; done
ah_clone=$ah_directory/.git
if [ -f "$ah_clone" ] && read -r ah_clone <"$ah_clone"; then
  ah_clone=\${ah_clone#gitdir: }
  case $ah_clone in /*) ah_clone=\${ah_clone%/worktrees/*} ;; *) ah_clone=$ah_directory/.git ;; esac
fi

${clientScript}
ah_run() {
  [ -x "$ah_executable" ] || return 0
  ah_warm=\${ah%/*}/warm/$ah_key
  ah_try_warm "$@"
  exec "$ah_executable" "$@"
}

[ -r "\${ah%/*}/executables" ] && . "\${ah%/*}/executables"
echo 'agenthooks: the executable has been moved or deleted, so no hook ran. Run \`agenthooks install\` again.' >&2
`;
