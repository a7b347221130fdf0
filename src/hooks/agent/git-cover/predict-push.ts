// What git would give `pre-push`, worked out without contacting the remote, since nobody has approved the command yet.
import { readBranch } from '../../../git/repository/history.ts';
import { tryGit } from '../../../git/run-git.ts';
import { hasFlag } from '../../../shell/read-option.ts';
import type { GitCommand } from './git-commands.ts';

type ReadGit = (...args: string[]) => string;

export function predictPush(root: string, command: GitCommand): { remote: string; url: string; stdin: string } {
  const read: ReadGit = (...args) => {
    const { ok, stdout } = tryGit(args, { cwd: root });
    return ok ? stdout.toString().trim() : '';
  };
  const [named, ...refspecs] = command.operands;
  const branch = readBranch(root);
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const remote = named ?? keys.map((key) => read('config', '--get', key)).find(Boolean) ?? 'origin';
  const namespaces = [
    ...(hasFlag(command, '--all', '--branches', '--mirror') ? ['refs/heads'] : []),
    ...(hasFlag(command, '--tags', '--mirror') ? ['refs/tags'] : []),
  ];
  const listed = namespaces.length > 0 ? read('for-each-ref', '--format=%(refname)', ...namespaces).split('\n') : [];
  const given = hasFlag(command, '--delete', '-d') ? refspecs.map((name) => `:${name}`) : [...refspecs, ...listed];
  const lines = (given.length > 0 ? given : ['HEAD']).filter(Boolean).map((each) => describeRef(each, remote, read));
  return { remote, url: read('remote', 'get-url', '--push', '--', remote) || remote, stdin: lines.join('') };
}

/** A source that only the shell can work out, such as `$branch`, is taken for HEAD. */
function describeRef(refspec: string, remote: string, read: ReadGit): string {
  const resolve = (name: string, ...flags: string[]): string =>
    read('rev-parse', '--quiet', '--verify', ...flags, '--end-of-options', name);
  const [written = '', destination] = refspec.replace(/^\+/, '').split(':');
  const source = resolve(written) ? written : 'HEAD';
  const localId = resolve(source);
  const localRef = resolve(source, '--symbolic-full-name') || source;
  const remoteRef = destination?.replace(/^(?!refs\/)/, 'refs/heads/') ?? localRef;
  const nullId = localId.replace(/./g, '0');
  const remoteId = resolve(`refs/remotes/${remote}/${remoteRef.replace('refs/heads/', '')}`) || nullId;
  if (localId === '' || (written !== '' && localId === remoteId)) return '';
  return `${written === '' ? `(delete) ${nullId}` : `${localRef} ${localId}`} ${remoteRef} ${remoteId}\n`;
}
