// A stand-in reviewer. It reports each added line of the form `<severity> bug <name>`, and resolves an open finding once
// the reviewed commit has no such line. Files in $REVIEWER steer it: `hold` makes it wait, `hold-later` does
// that from its second run on, `answer` replaces its answer, and `fail` makes it print that text and exit 1.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const prompt = process.argv[2];
const at = (name) => `${process.env.REVIEWER}/${name}`;
const git = (...args) => spawnSync('git', args, { cwd: process.env.REVIEWED, encoding: 'utf8' }).stdout;

const holds = existsSync(at('prompts')) ? ['hold', 'hold-later'] : ['hold'];
appendFileSync(at('prompts'), `${JSON.stringify(prompt)}\n`);
while (holds.some((name) => existsSync(at(name)))) await setTimeout(20);
if (existsSync(at('fail'))) {
  console.log(readFileSync(at('fail'), 'utf8'));
  process.exit(1);
}
const commit = /Review (\w+)/.exec(prompt)?.[1] ?? 'HEAD';
const bugs = [...git('grep', '-n', '-z', ' bug ', commit).matchAll(/^\w+:(.*)\0(\d+)\0(\w+) bug (.*)/gm)].map(
  ([, file, line, severity, title]) => ({ severity, title, file, line: Number(line), detail: `Details of ${title}.` }),
);
const known = (prompt.match(/^\{"id":.*/gm) ?? []).map((line) => JSON.parse(line));
const findings = bugs.filter(({ severity, title }) => prompt.includes(`\n+${severity} bug ${title}\n`));
const resolved = known.filter(({ title }) => !bugs.some((bug) => bug.title === title)).map(({ id }) => id);
console.log(existsSync(at('answer')) ? readFileSync(at('answer'), 'utf8') : JSON.stringify({ findings, resolved }));
