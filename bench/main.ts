// `npm run bench [-- <suite>…]`. Exits 1 when a target is missed.

import { availableParallelism, cpus } from 'node:os';
import { benchBuiltinGuards } from './builtin-guards.ts';
import { benchCheckpoints } from './checkpoints.ts';
import { benchChecks, benchChecksAtScale } from './checks.ts';
import { benchCommit } from './commit.ts';
import { benchDispatch } from './dispatch.ts';
import { benchFindings } from './findings.ts';
import { benchGit } from './git.ts';
import { benchGuard } from './guard.ts';
import { benchJobs } from './jobs.ts';
import { benchLog } from './log.ts';
import type { Finding } from './measure.ts';
import { benchPush } from './push.ts';
import { benchRelay } from './relay.ts';
import { benchStop } from './stop.ts';
import { benchSplitting, benchTools, benchToolsInLargeTree } from './tools.ts';
import { benchWarm, benchWarmEndurance } from './warm.ts';

const suites: Record<string, () => Finding[] | Promise<Finding[]>> = {
  guard: benchGuard,
  warm: benchWarm,
  'warm-endurance': benchWarmEndurance,
  stop: benchStop,
  'builtin-guards': benchBuiltinGuards,
  jobs: benchJobs,
  relay: benchRelay,
  dispatch: benchDispatch,
  findings: benchFindings,
  git: benchGit,
  commit: benchCommit,
  splitting: benchSplitting,
  checks: benchChecks,
  'checks-at-scale': benchChecksAtScale,
  tools: benchTools,
  'tools-large': benchToolsInLargeTree,
  push: benchPush,
  checkpoints: benchCheckpoints,
  log: benchLog,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
console.log(
  `Node ${process.versions.node}, ${process.platform} ${process.arch}, ${availableParallelism()} × ${cpus()[0]?.model}\n`,
);
for (const name of wanted) {
  const suite = suites[name];
  if (!suite) throw new Error(`unknown suite "${name}"; expected one of ${Object.keys(suites).join(', ')}`);
  for (const finding of await suite()) report(finding);
}

function report({ name, value, target, unit, detail }: Finding): void {
  const isMissed = target !== undefined && !(value <= target);
  if (isMissed) process.exitCode = 1;
  const goal = target === undefined ? '' : `, target ${target}${unit}`;
  console.log(`${isMissed ? 'MISSED' : 'ok    '} ${name}: ${Number(value.toFixed(2))}${unit}${goal} (${detail})`);
}
