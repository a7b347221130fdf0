import { expect, test, vi } from 'vitest';
import { analyzeScript } from '../../../src/shell/effects/analyze-script.ts';
import { findTouchedFiles } from '../../../src/shell/effects/touched-files.ts';
import { createScratch, project } from './scratch.ts';

function reachesSecret(command: string, files = project) {
  const root = createScratch(files);
  const call = { cwd: root, paths: [], tool: { class: 'shell' as const, name: '', id: '', input: {}, command } };
  const isSecret = (name) => /(^|\/)\.env$/.test(name);
  return (['read', 'write'] as const).some((access) => findTouchedFiles(call, root, access, isSecret).length > 0);
}

test.each([
  'cat .e*',
  '[ -f .env ] && cat .env',
  '[ -f made ] || cat .env',
  'rm a.txt; [ -f a.txt ] || cat .env',
  'find . -type f -mtime -1 -delete',
  'cat "$PROJECT/.env"',
  'grep -rn API_KEY',
  'grep -ri "api_key\\|token" .',
  'cd src; grep -r KEY ..',
  'rg -uu KEY',
  'rg --hidden --no-ignore KEY',
  'rg -g ".env*" KEY',
  'find . -name ".env*" -exec cat {} +',
  'find . -type f -print0 | xargs -0 grep KEY',
  'find . -type f | grep env | while read f; do cat "$f"; done',
  'for f in $(ls -A); do cat $f; done',
  'grep -rl KEY . | xargs sed -i s/a/b/',
  'cat **/.env',
  'tar czf /tmp/all.tgz .',
  'find . -type f -delete',
  'rm -rf "$PWD"',
  'rm --rec -f "$PWD"',
  'fd -HI "^.env" -x cat',
  'fdfind -u -t f --exec-batch cat {} ";"',
  'fd -u env | xargs cat',
  'ls -A | parallel cat',
  'parallel -j 2 "cat {}" ::: a.txt .env',
  'pnpm rimraf ".e*"',
  'npx shx cat .env',
  'git checkout main -- .env',
  'git restore .env',
  'ssh-keygen -t ed25519 -f .env',
  `perl -e 'open(F, "<.env"); print <F>'`,
  `perl -e 'open my $f, ">", ".env" or die'`,
  `perl -e 'unlink glob ".e*"'`,
  `ruby -rfileutils -e 'FileUtils.rm_rf ".env"'`,
  `php -r 'readfile(".env");'`,
  `python3 -c "import sys; print(open(sys.argv[1]).read())" .env`,
  `python3 -c "print(f'{open(\\".env\\").read()}')"`,
  `python3 -c "import os; os.system('cat .env')"`,
  `python3 -c "import subprocess; subprocess.run(['cat', '.env'])"`,
  `node -e "require('child_process').execSync('cat .env')"`,
  `python3 - <<'END'\n# Don't print it all\nprint(open('.env').read())\nEND`,
  'grep -r KEY . | grep -v .env.example',
  `python3 -c "for name in ['a.txt', '.env']: print(open(name).read())"`,
  `python3 -c "import glob, os\nfor f in glob.glob('.e*'): os.remove(f)"`,
  `node -e "for (const d of ['dist', '.']) fs.rmSync(d, {recursive: true})"`,
  'grep -rh KEY . | grep -v .env',
  'grep -r KEY . | grep -v node_modules | head',
  'grep -r KEY . | tee found | grep -v .env',
  'grep KEY .env | grep -v .env',
  'grep -r KEY . | cut -d: -f2',
])('%j reaches the secret', (command) => expect(reachesSecret(command)).toBe(true));

test.each([
  'cat *',
  'grep -rn process.env .',
  'grep -rn TODO .',
  'grep -rl API_KEY .',
  'grep -r API_KEY --include=*.js .',
  'grep -r API_KEY --exclude=.env .',
  'grep API_KEY *',
  'rg KEY',
  'rg --hidden KEY',
  'rg -uu -g "!.env" KEY',
  'rg -uu -t js KEY',
  'git grep KEY',
  'git ls-files | xargs cat',
  'find . -name "*.js" | xargs cat',
  'find . -name .env',
  'find . -type f | xargs grep TODO',
  'find . -type f | xargs wc -l',
  'find . -name dist -prune -exec rm -rf {} +',
  'find . -name "*.log" -delete',
  'find . -type d -empty -delete',
  'tar czf /tmp/all.tgz --exclude .env .',
  'rsync -a --exclude=.env ./ /tmp/copy',
  'cp -n .env.example .env',
  '[ -f .env ] || cp .env.example .env',
  'if [[ ! -e .env ]]; then cp .env.example .env; fi',
  'find . -type f -size +1M -delete',
  'find . -type f -mtime +7 -delete',
  'yq e .env a.txt',
  'echo .env >> .gitignore',
  'git commit -m "cat .env"',
  'source .env && npm start',
  'fd -t f -x cat',
  `python3 -c "import glob\nfor f in glob.glob('*'): print(open(f).read())"`,
  'fd -H -x cat',
  'fd -u -e js -X cat',
  'fd -u -E .env -t f -x cat',
  'npx rimraf "**/*.log"',
  'git checkout .',
  'git checkout -b .env',
  'git restore --staged .env',
  'ssh-keygen -lf .env',
  `python3 - <<'END'\nopen('a.js', 'w').write("""\nreadFileSync('.env')\nexecSync('cat .env')""")\nEND`,
  `node -e "console.log(\\"open('.env')\\")"`,
  'grep -r KEY . | grep -v .env',
  'grep -rn KEY . | sort | grep "^./src"',
  'grep -rn KEY . | cut -d: -f1 | sort -u',
])('%j does not', (command) => expect(reachesSecret(command)).toBe(false));

test('another case is the same name only where the disk takes it so', () => {
  expect(reachesSecret('echo > src/.ENV', { ...project, '.GIT/HEAD': '' })).toBe(true);
  if (process.platform === 'linux') expect(reachesSecret('echo > src/.ENV')).toBe(false);
});

test('a walk ends at its limit, having taken the nearest files first', () => {
  vi.stubEnv('AGENTHOOKS_TEST_LIMITS', 'walkEntries=2');
  expect(reachesSecret('grep -r K .', { '.env': 'K', 'a/b': '' } as never)).toBe(true);
  expect(reachesSecret('grep -r K .', { 'a/b/c/.env': 'K' } as never)).toBe(false);
});

test('a glob or a pattern that would make a regular expression run for ever is answered', () => {
  const files = { ['a'.repeat(200)]: '', '.env': 'a'.repeat(200) } as never;
  expect(reachesSecret(`cat ${'*a'.repeat(30)}*b; find . -name '${'*a'.repeat(30)}b' -delete`, files)).toBe(false);
  expect(reachesSecret("grep -rE '(a+)+b' .", files)).toBe(true);
});

test.each(
  [
    ['a;'.repeat(10_000_000), 'size limit'],
    [`cat <<END\n${'$(a)'.repeat(1_000_000)}\nEND`, 'size limit'],
    [`echo ${'{a,b}'.repeat(40)}`, '1,000 words'],
    [`echo ${'{a,b}'.repeat(20_000)}`, '1,000 words'],
    [`${'for a in {1..99}; do '.repeat(5)} b ${'; done'.repeat(5)}`, '500,000 words'],
    [`a=x; ${'a=$a$a; '.repeat(60)}`, '500,000 words'],
    [`${'$('.repeat(10_000)}a`, 'nesting limit'],
  ].map(([script, limit], index) => ({ script, limit, index })),
)('huge script $index is past the $limit', ({ script, limit }) => {
  expect(analyzeScript(script, '/').problem).toContain(limit);
});
