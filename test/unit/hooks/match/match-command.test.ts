import { describe, expect, test } from 'vitest';
import { matchesCommand } from '../../../../src/hooks/match/match-command.ts';
import { parseCommands } from '../../../../src/shell/parse-commands.ts';

describe.each([
  [
    'git commit -n|--no-verify',
    ['git commit -anm x', 'git commit -m x --no-verify', 'git commit --no-veri'],
    [
      'git commit -m -n',
      'git commit -m "--no-verify"',
      'git commit -mnote',
      'git commit -am -n',
      'git commit -uno',
      'git commit --message -n',
      'git commit -- -n',
      'git commit --mess -n',
      'git commit --no-verb',
    ],
  ],
  ['git push origin main|master', ['git push -u origin master'], ['git push main origin', 'git push origin topic']],
  ['git push +*', ['git push origin +main'], ['git push origin a+b']],
  ['git push -f|+*', ['git push -f', 'git push origin +main'], ['git push origin']],
  ['git push --force-with-lease', ['git push --force-with-lease=main:abc'], ['git push --force']],
  ['git push --force*', ['git push --force', 'git push --force-with-lease'], ['git push --follow-tags']],
  ['git switch -c|-C', ['git switch -c topic'], ['git -C x -c a=b switch main']],
  ['git -c core.hooksPath=* commit', ['git -c core.hooksPath=/dev/null commit'], ['git -c a=b commit']],
  ['git checkout -- .', ['git checkout HEAD -- ./'], ['git checkout -- a']],
  ['git commit -m "wip *"', ['git commit -am "wip on it"'], ['git commit -m wipe']],
  ['rm -rf', ['rm -fr x', 'rm -r -f x', 'rm -rvf x'], ['rm -r x']],
  ['rm -rf /', ['rm -rf /', 'rm / -fr', 'rm -rf x /'], ['rm -rf /tmp', 'rm -rf x/']],
  ['rm /\\*', ['rm /*'], ['rm /tmp']],
  ['cat|less .env', ['cat a .env', 'less ./.env'], ['cat .env.example', 'echo .env']],
  ['cat *.env*.local', ['cat a/.env.test.local'], ['cat .env', 'cat .local']],
  ['find -delete', ['find . -name x -delete'], ['find . -depth -ls -print', 'find . -name -delete']],
  [
    'curl -X|--request DELETE',
    ['curl -sXDELETE u', 'curl --request=DELETE u', 'curl u -X DELETE'],
    ['curl -X GET u', 'curl -X GET -d DELETE u'],
  ],
  ['deploy --env=prod', ['deploy --env prod', 'deploy --env=prod'], ['deploy --env=test prod']],
  ['tool destroy -f', ['tool --profile a destroy -qf'], ['tool destroy']],
  [
    'kubectl delete',
    ['kubectl -n a delete pod b', 'kubectl --as admin delete pod b'],
    ['kubectl -n delete get pods', 'kubectl get delete'],
  ],
  ['npm|pnpm|cargo publish', ['pnpm -r publish', 'cargo +nightly publish'], ['npm run publish']],
  ['terraform apply -auto-approve', ['terraform -chdir=a apply -auto-approve=true'], ['terraform apply']],
  ['pip install', ['python3 -m pip install a'], ['python3 pip install']],
  ['./deploy.sh', ['scripts/deploy.sh', 'bash deploy.sh'], ['cat deploy.sh']],
  ['Rscript', ['Rscript a.R', 'rscript a.R'], ['echo Rscript']],
  ['mkfs*', ['mkfs.ext4 a'], ['echo mkfs']],
  ['sudo', ['env sudo ls'], ['echo sudo']],
  ['time', ['time ls'], ['ls time']],
])('%s', (pattern, matching, others) => {
  test.each(matching)('matches %s', (script) => expect(matchesCommand(pattern, parseCommands(script))).toBe(true));
  test.each(others)('ignores %s', (script) => expect(matchesCommand(pattern, parseCommands(script))).toBe(false));
});
