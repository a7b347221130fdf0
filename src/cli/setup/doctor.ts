import { openTerminal, type Terminal } from '../../hooks/report/terminal.ts';
import { examine } from '../../install/doctor/examine.ts';
import type { Section } from '../../install/doctor/section.ts';
import type { Diagnosis } from '../../providers/contracts/diagnosis.ts';
import { formatTime, pluralize } from '../../system/text.ts';
import { type JsonOption, printResult, type RegisterCommand, withJsonOption } from '../shared/command.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';

export const registerDoctor: RegisterCommand = (cli) => {
  withJsonOption(cli.command('doctor', 'Check that hooks are wired, trusted and approved, and when they last fired'))
    .example('  agenthooks doctor')
    .action(doctor);
};

async function doctor(options: JsonOption): Promise<number> {
  const examination = await examine(findCurrentWorkspace());
  const { healthy, approved, hookCount, findings, providers } = examination;
  const terminal = openTerminal('stdout');
  printResult(options, examination, [
    ...renderBlock(terminal, `Config: ${pluralize(hookCount, 'hook')}, ${approved ? '' : 'not '}approved`, findings),
    ...providers.flatMap((section) => renderBlock(terminal, summarize(section), section.findings)),
  ]);
  return healthy ? 0 : 1;
}

function summarize({ name, title, wired, trusted, lastFired }: Section): string {
  const trust = name === 'git' || !wired ? [] : [trusted ? 'trusted' : 'not trusted'];
  const firing = lastFired ? `last fired ${formatTime(lastFired.at)} (${lastFired.event})` : 'has not fired here yet';
  return `${title}: ${[wired ? 'wired' : 'not wired', ...trust, firing].join(', ')}`;
}

function renderBlock({ paint }: Terminal, heading: string, findings: readonly Diagnosis[]): string[] {
  const sign = (isBroken: boolean): string => (isBroken ? paint('red', '✗') : paint('yellow', '!'));
  return [
    `${findings.length === 0 ? paint('green', '✓') : sign(findings.some(({ isBroken }) => isBroken))} ${heading}`,
    ...findings.flatMap(({ isBroken, problem, fix }) => [
      `    ${sign(isBroken)} ${problem.replaceAll('\n', '\n      ')}`,
      `      ${paint('dim', 'Fix:')} ${fix}`,
    ]),
  ];
}
