import { describe, expect, test } from 'vitest';
import { isDenied } from './guard.ts';

describe('lists, pipelines and compound commands', () => {
  test.each([
    'git push origin main --force',
    'npm test && FOO=1 git push -fu origin x',
    'a || b; rm -rf x &',
    'a\nrm -rf x',
    'a |& rm -rf x',
    '! rm -rf x',
    '(cd x && { rm -rf y; })',
    'if a; then b; elif c; then rm -rf x; fi',
    'for f in *; do rm -rf "$f"; done > log',
    'until rm -rf x; do :; done',
    'case $a in b) rm -rf x;; esac',
    'clean() { rm -rf x; }',
    'coproc rm -rf x',
    '2>/dev/null rm x -r >log -f',
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('substitutions', () => {
  test.each([
    'echo $(rm -r -f x)',
    'echo "a `rm -rf x`"',
    'echo `echo \\`rm -rf x\\``',
    'diff <(rm -rf x) y',
    'a=$(rm -rf x)',
    'export a=(b $(rm -rf x))',
    'echo > "$(rm -rf x)"',
    'cat <<END\n$(rm -rf x)\nEND',
    'cat <<END\n`rm -rf x`\nEND',
    'echo ${a:-$(rm -rf x)}',
    'echo $((1 + $(rm -rf x)))',
    '[[ -n $(rm -rf x) ]]',
    'echo ${ rm -rf x; }',
    '$(which rm) -rf x',
    '"$(command -v git)" push -f',
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('quoting and paths', () => {
  test.each([
    '\\rm -rf x',
    "r''m -rf x",
    "$'rm' -rf x",
    '$\'\\x72m\' "-rf" x',
    'r\\\nm -r \\\n -f x',
    '/bin/rm -Rf x',
    '"/my tools/git" \'push\' --force',
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('options', () => {
  test.each([
    'git -C x push -f',
    'git -c a=b --no-pager --git-dir .git --work-tree=. push -uf',
    'rm --recursive x --force',
    'rm -vfR -- x',
    'git push -o ci.skip -f',
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('wrappers', () => {
  test.each([
    'sudo rm -fr x',
    'ls | xargs rm -rf',
    'sudo -Eu root A=1 -- rm -rf x',
    'doas -u root rm -rf x',
    'env -i -u A B=1 rm -rf x',
    'env - rm -rf x',
    "env -S 'rm -r' -f x",
    "env -S'-i A=1 rm -rf x'",
    'command -p rm -rf x',
    'exec -a name rm -rf x',
    "builtin eval 'rm -rf x'",
    'time -p rm -rf x',
    '/usr/bin/time -o log rm -rf x',
    'nice -n 5 nohup setsid -f stdbuf -oL rm -rf x',
    'nice -10 rm -rf x',
    'timeout -s KILL 5 git push -f',
    'xargs -0 -n 1 -I {} rm -rf {}',
    'xargs -i rm -rf {}',
    'find . -exec echo {} \\; -execdir rm -rf {} +',
    "find . -exec sh -c 'rm -rf \"$1\"' _ {} ';'",
    "watch -n 1 'a; rm -rf x'",
    "watch -x sh -c 'rm -rf x'",
    'flock -w 5 lock rm -rf x',
    "flock lock -c 'rm -rf x'",
    'npx -y -p a git@2 push -f',
    "npx -c 'rm -rf x'",
    'npm exec -- rm -rf x',
    'pnpm --filter a exec rm -rf x',
    'uv run --with a git push -f',
    'busybox rm -rf x',
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('shells', () => {
  test.each([
    "bash -c 'rm -rf x'",
    'bash -lc "cd x && git push -f"',
    "bash -euo pipefail +o posix -c -- 'rm -rf x'",
    'sudo sh -c "zsh -c \'rm -rf x\'"',
    "eval rm '-rf x'",
    "eval A=1 'rm -rf x'",
    "su - root -c 'rm -rf x'",
    "su --command='rm -rf x'",
    "trap 'rm -rf x' EXIT",
    'sh <<END\nrm -rf x\nEND',
    'sh <<END\necho \\$(rm -rf x)\nEND',
    "bash -s a <<'END'\nrm -rf x\nEND",
    'sudo -i <<END\nrm -rf x\nEND',
    "sh <<< 'rm -rf x'",
    "echo 'rm -rf x' | sh",
    "echo -e 'a\\nrm -rf x' | tee log | sudo bash -",
    "printf '%s\\n' a 'rm -rf x' | sh",
    "printf 'rm %s x' -rf | sh",
    "{ echo a; echo 'rm -rf x'; } | (sh)",
    'cat <<END | bash\nrm -rf x\nEND',
    'bash -c "$(cat <<\'END\'\nrm -rf x\nEND\n)"',
    'eval "$(echo rm -rf x)"',
    "source <(echo 'rm -rf x')",
    "sh < <(echo 'rm -rf x')",
    ". /dev/stdin <<< 'rm -rf x'",
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('syntax errors', () => {
  test.each([
    'rm -rf x\necho "unterminated',
    'if a; then rm -rf x',
    'a;; rm -rf x',
    'a | | b; rm -rf x',
    'echo a(b); rm -rf x',
    'for f (a b) rm -rf $f',
    '[[ a b c ]]; rm -rf x',
    'case x in ; rm -rf x',
    'echo `a;; rm -rf x`',
    "eval ')'; rm -rf x",
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('fish and zsh', () => {
  test.each([
    'true; and git push -f',
    'false; or not git push -f',
    'begin git push -f; end',
    'if a; b; else if git push -f; end',
    'if a; b; else; git push -f; end',
    'for r in a b; git push -f $r; end',
    'while a; git push -f; end',
    'switch $a; case b; git push -f; end',
    'function f; git push -f; end; f',
    'echo (git push -f)',
    'set out (git push -f | cat)',
    "fish --command 'git push -f'",
    'repeat 3 git push -f',
    'repeat 3 { git push -f }',
    'repeat 3 do git push -f; done',
    'nocorrect git push -f',
    '=git push -f',
    'if [[ -n a ]] { git push -f }',
    '{ a } always { git push -f }',
    'foreach r (a b) git push -f; end',
    '() { git push -f }',
    'cat =(git push -f)',
    'a &! git push -f',
  ])('denies %j', (script) => expect(isDenied(script)).toBe(true));
});

describe('data and harmless kin', () => {
  test.each([
    'git push --force-with-lease',
    'git push && [ -f x ]',
    'git commit -m "git push --force"',
    "git commit -F - <<'END'\nrm -rf x\nEND",
    'grep -r "rm -rf" .',
    'rm -r x',
    'rm -r x; rm -f y',
    'rm -r -- -f',
    'git -C push status -f',
    'git stash push -f',
    'git --no-pager stash push -f',
    'git log push --force',
    'git commit -m push -f',
    'git push -o -f',
    'git push -ofast',
    'echo rm -rf x',
    'echo \'$(rm -rf x)\' "\\$(rm -rf x)"',
    'a # rm -rf x',
    "a='rm -rf x'",
    'cat <<END\nrm -rf x\nEND',
    "cat <<'END'\n$(rm -rf x)\nEND",
    "git commit -m \"$(cat <<'END'\nDon't (ever)\nrm -rf x\nEND\n)\"",
    "echo 'rm -rf x' | grep rm",
    "echo 'rm -rf x' | sh script.sh",
    "echo 'rm -rf x' | sh -c cat",
    "echo 'rm -rf x' > file; sh",
    "bash -c 'echo \"$1\"' _ 'rm -rf x'",
    "bash -n -c 'rm -rf x'",
    'command -v rm -rf',
    'sudo -u rm ls -rf',
    'xargs echo rm -rf',
    'find . -exec rm -r {} \\; -follow',
    'python3 rm -rf',
    'npm run rm -rf',
    'farm -rf x',
    'constructor -rf x',
  ])('allows %j', (script) => expect(isDenied(script)).toBe(false));
});
