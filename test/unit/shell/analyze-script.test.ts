import { relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { analyzeCall, analyzeScript } from '../../../src/shell/effects/analyze-script.ts';
import { createScratch } from './scratch.ts';

/** Each effect as `kind path`, where `/**` means that it reaches below, and `?` that the path is unknown. */
function describeEffects(script: string) {
  const root = createScratch();
  vi.stubEnv('HOME', `${root}/home`);
  const { steps, problem } = analyzeScript(script, root);
  expect(problem).toBeUndefined();
  const show = ({ kind, path, isTemporary, below }) =>
    `${kind} ${isTemporary ? '(temporary)' : path === undefined ? '?' : relative(root, path) || '.'}${below ? '/**' : ''}`;
  return steps.flatMap(({ effects }) => effects.map(show)).join(', ');
}

const check = (script, effects) => expect(describeEffects(script)).toBe(effects);

describe('the shell', () => {
  test.each([
    ['cd src && rm x; rm y', 'delete src/x, delete src/y'],
    ['(cd src; rm x); rm y', 'delete src/x, delete y'],
    ['cd src | cat; rm y', 'delete y'],
    ['pushd src; rm x; popd; rm y', 'delete src/x, delete y'],
    ['cd src; cd -; rm x', 'delete x'],
    ['cd; rm x', 'delete home/x'],
    ['cd missing; rm x', 'delete x'],
    ['cd missing && rm x', 'delete missing/x'],
    ['cd missing || exit 1; rm x', 'delete missing/x'],
    ['set -e; cd missing; rm x', 'delete missing/x'],
    ['mkdir new; cd new; rm x', 'delete new/x'],
    ['cd "$WHERE" && rm x', 'delete ?'],
    ['if a; then cd src; fi; rm x', 'delete ?'],
    ['if a; then d=x; else d=y; fi; rm $d', 'delete ?'],
    ['env -C src rm x; git -C src rm y; rm z', 'delete src/x, delete src/y, delete z'],
    ['rm ~/a "$HOME/b" "~/c" $PWD/d', 'delete home/a, delete home/b, delete ~/c, delete d'],
    ['d=src; rm "${d:?}/a" ${OUT:-dist}/b "${NOPE:?}/c"', 'delete src/a, delete dist/b, delete ?'],
    ['cd src; rm "$(git rev-parse --show-toplevel)/a" "$(dirname "$(pwd)")/b"', 'delete a, delete b'],
    ['d=$(mktemp -d); rm -rf "$d" "$d/.."; cd $d; rm *', 'delete (temporary)/**, delete ?/**, delete (temporary)'],
    ['d=$(mktemp -d); trap \'rm -rf "$d"\' EXIT', 'delete (temporary)/**'],
    ['rm {a,b}.x *.txt', 'delete a.x, delete b.x, delete a.txt, delete b.txt'],
    ['for f in *.txt; do mv "$f" "${f%.txt}.md"; done', 'move a.txt/**, overwrite a.md, move b.txt/**, overwrite b.md'],
    ['f() { local d=$1; rm "$d"; }; d=y; f x; rm $d', 'delete x, delete y'],
    ['f() { rm x; }', ''],
    ['a=(x "y z"); rm "${a[@]}"', 'delete x, delete y z'],
    ['rm $(cat list)', 'read list, delete a.txt, delete b.txt'],
    ['rm $(<list)', 'read list, delete a.txt, delete b.txt'],
    ['a > list; rm $(cat list)', 'overwrite list, read list, delete ?'],
    ['while read -r f; do rm "$f"; done < list', 'read list, delete a.txt, delete b.txt'],
    ['ls | grep txt | xargs rm', 'delete a.txt, delete b.txt'],
    ['echo x | xargs -I % cp % %.bak', 'read x, overwrite x.bak'],
    ['unknown | xargs rm -r', 'delete ?/**'],
    ['sh -c \'rm "$1"\' _ x', 'delete x'],
    ["d=x; sh -c 'rm $d'; export d; sudo sh -c 'rm $d'", 'delete ?, delete x'],
    ['a < i > o 2>> e &> b 2>&1 >/dev/null', 'read i, overwrite o, edit e, overwrite b'],
    ['{ a; } > o; > p', 'overwrite o, overwrite p'],
    ['cat > o <<END\nrm x $(cat y)\nEND', 'read y, overwrite o'],
    ['true; and rm x; repeat 2 rm y', 'delete x, delete y'],
    ['set d dist; rm $d; echo (cat x)', 'delete dist, read x'],
  ])('%j', check);
});

describe('programs', () => {
  test.each([
    ['head -n 5 a; tail -5 b; cut -d = -f 2 c', 'read a, read b, read c'],
    ['ls .env; stat .env; test -f .env; wc -l .env; echo .env', ''],
    ['wc -l < a; cat b | wc -l; cat c > /dev/null', 'load a, load b, load c'],
    ['source a; export $(cat b | xargs); node --env-file=c x.js', 'load a, load b, load c'],
    ["sed -n 1p a; sed -i s/x/y/ b; sed -i '' -e s/x/y/ c; sed -i.bak s/x/y/ d", 'read a, edit b, edit c, edit d'],
    ["awk -F = '{print}' a; jq --arg k v .env b; perl -pi -e s/x/y/ c", 'read a, read b, edit c'],
    ['grep .env a; grep -e x b; grep -q x c; rg -l x', 'read a/**, read b/**'],
    ['a | tee x | tee -a y', 'overwrite x, edit y'],
    ['cp a.txt src; cp -n a.txt b.txt', 'read a.txt, overwrite src/a.txt'],
    ['git mv a b; ln -sf c d; install -m 600 e f', 'move a/**, overwrite b, overwrite d, read e, overwrite f'],
    ['dd if=a of=b; truncate -s 0 c; chmod -x d; chmod 600 e', 'read a, overwrite b, overwrite c, edit d, edit e'],
    ['rsync -a --delete src/ dist', 'read src/**, overwrite dist/**, delete dist/**'],
    ['scp -i key a host:b', 'read a'],
    ['curl -d @a -F f=@b -T c -o d -d x=y@z u', 'read a, read b, read c, overwrite d'],
    ['tar czf o.tgz -C src lib', 'read src/lib/**, overwrite o.tgz'],
    ['prettier --check a; npx prettier --write b', 'edit b'],
    ['git rm --cached a; npx rimraf b; git show HEAD:c', 'delete b/**, read c'],
    ["apply_patch <<'E'\n*** Update File: a\n*** Delete File: b\nE", 'edit a, delete b'],
    ["python3 -c \"print(open('a').read()); open('b', 'w').write('c')\"", 'read a, overwrite b'],
    ["python - <<E\np = Path('a')\np.write_text('b')\nshutil.rmtree('c')\nE", 'delete c/**, overwrite a'],
    ["node -e \"fs.readFileSync('a'); require('fs').rmSync('b', {recursive: true})\"", 'read a, delete b/**'],
    ["python -c \"names.remove('a'); print('b')\"", ''],
  ])('%j', check);
});

test('a step says what is exported to it, which words are unknown, and whether it outlives the script', () => {
  const { steps } = analyzeScript('export A=1; L=2; unset B; C=$X env -u D E=5 git commit -m "$M" &', '/');
  expect(steps.at(-1)).toMatchObject({ program: 'git', args: ['commit', '-m', '$M'], isBackground: true });
  expect(steps.at(-1)?.unknownArgs).toEqual(new Set([2]));
  expect(Object.fromEntries(steps.at(-1)?.variables ?? [])).toEqual({
    ...{ A: { value: '1' }, B: 'unset', C: 'unknown', D: 'unset', E: { value: '5' } },
  });
});

test('a path that is known only at its start says where it is', () => {
  expect(analyzeScript('rm -r /tmp/build-$$', '/').steps[0]?.effects).toMatchObject([
    { path: undefined, within: '/tmp', written: '/tmp/build-$$' },
  ]);
});

test('a call is analysed once, and the next call afresh', () => {
  const call = () => ({ cwd: '/', tool: { class: 'shell' as const, name: '', id: '', input: {}, command: 'ls' } });
  const first = call();
  expect(analyzeCall(first)).toBe(analyzeCall({ ...first }));
  expect(analyzeCall(call())).not.toBe(analyzeCall(first));
});
