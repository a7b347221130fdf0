import type { Command } from 'cac';
import type { Finding } from '../../findings/ledger/finding.ts';
import { dismissFinding, listFindings, readFinding, reopenFinding } from '../../findings/manage.ts';
import { describeFinding, describeInFull, reportFinding, summarizeFinding } from '../../findings/text/describe.ts';
import { listWaitingFindings, recheckMessages } from '../../relay/finding-messages.ts';
import { findEnclosingSession } from '../../sessions/identity/current-session.ts';
import { sessionKey } from '../../sessions/session.ts';
import { transact } from '../../store/store.ts';
import { type JsonOption, printResult, refuseRepeats, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';

interface FindingsOptions extends JsonOption {
  all?: boolean;
  reason?: string;
}

export const findingsCommands: CommandGroup = {
  description: 'What reviews have found: list, show, dismiss, reopen',
  defaultCommand: 'list',
  register(cli) {
    const add = (name: string, description: string): Command => withJsonOption(cli.command(name, description));
    add('list', 'List the findings that are open on this branch')
      .option('--all', 'Every finding of the clone, also resolved and dismissed ones')
      .example('  agenthooks findings list --all')
      .action(list);
    add('show <id>', 'Print a finding in full')
      .example('  agenthooks findings show f-1')
      .action((id: string, options: JsonOption) => {
        const finding = readFinding(findCurrentWorkspace(), id);
        printResult(options, reportFinding(finding), describeInFull(finding));
      });
    add('dismiss <id>', 'Close a finding that is wrong, on every branch')
      .option('--reason <text>', 'Why. Later reviews are told, and an agent must give one')
      .example('  agenthooks findings dismiss f-1 --reason "The caller checks this."')
      .action(dismiss);
    add('reopen <id>', 'Open a dismissed or resolved finding again')
      .option('--reason <text>', 'Why. Later reviews are told')
      .example('  agenthooks findings reopen f-1')
      .action((id: string, options: FindingsOptions) => {
        refuseRepeats(options, ['reason']);
        printChange(options, reopenFinding(findCurrentWorkspace(), id, options.reason), 'Reopened');
      });
  },
};

function list(options: FindingsOptions): void {
  const findings = listFindings(findCurrentWorkspace(), options.all);
  const lines = findings.map((finding) => `${options.all ? finding.state.padEnd(10) : ''}${describeFinding(finding)}`);
  const none = options.all ? 'This clone has no findings.' : 'No finding is open on this branch.';
  printResult(options, findings.map(summarizeFinding), lines.length > 0 ? lines : [none]);
}

function dismiss(id: string, options: FindingsOptions): void {
  refuseRepeats(options, ['reason']);
  const agent = findEnclosingSession();
  const finding = dismissFinding(findCurrentWorkspace(), id, {
    reason: options.reason,
    session: agent && sessionKey(agent),
  });
  recheckMessages(
    transact(listWaitingFindings).filter(({ result }) => result?.findings?.numbers.includes(finding.number)),
  );
  printChange(options, finding, 'Dismissed');
}

function printChange(options: JsonOption, finding: Finding, deed: string): void {
  printResult(options, reportFinding(finding), [`${deed} ${describeFinding(finding)}`]);
}
