import type { Command } from 'cac';
import { isConfined } from '../../jobs/confinement.ts';
import { findEnclosingSession } from '../../sessions/identity/current-session.ts';
import { sessionKey } from '../../sessions/session.ts';
import { isStoreUnwritable } from '../../store/store.ts';
import { type JsonOption, printResult, refuseRepeats, withJsonOption } from '../shared/command.ts';
import type { CommandGroup } from '../shared/command-group.ts';
import { findCurrentWorkspace } from '../shared/current-workspace.ts';
import { answerDismiss, answerList, answerReopen, answerShow, type FindingsAnswer } from './answers.ts';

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
      .action((id: string, options: JsonOption) => print(options, answerShow(findCurrentWorkspace(), id)));
    add('dismiss <id>', 'Close a finding that is wrong, on every branch')
      .option('--reason <text>', 'Why. Later reviews are told, and an agent must give one')
      .example('  agenthooks findings dismiss f-1 --reason "The caller checks this."')
      .action(dismiss);
    add('reopen <id>', 'Open a dismissed or resolved finding again')
      .option('--reason <text>', 'Why. Later reviews are told')
      .example('  agenthooks findings reopen f-1')
      .action((id: string, options: FindingsOptions) => {
        refuseRepeats(options, ['reason']);
        print(
          options,
          change('findings_reopen', () => answerReopen(findCurrentWorkspace(), id, options.reason)),
        );
      });
  },
};

function list(options: FindingsOptions): void {
  const { fields, lines } = answerList(findCurrentWorkspace(), options.all);
  printResult(options, fields.findings, lines);
}

function dismiss(id: string, options: FindingsOptions): void {
  refuseRepeats(options, ['reason']);
  const agent = findEnclosingSession();
  const dismissal = { reason: options.reason, session: agent && sessionKey(agent) };
  print(
    options,
    change('findings_dismiss', () => answerDismiss(findCurrentWorkspace(), id, dismissal)),
  );
}

/** In an agent's sandbox the state is read-only, so the error then names the ways out. */
function change(tool: string, write: () => FindingsAnswer): FindingsAnswer {
  try {
    return write();
  } catch (error) {
    if (!isStoreUnwritable(error) || !isConfined()) throw error;
    throw new Error(
      `this sandbox cannot change a finding. Call the ${tool} tool of the agenthooks MCP server, or ask to run this command outside the sandbox.`,
    );
  }
}

function print(options: JsonOption, { fields, lines }: FindingsAnswer): void {
  printResult(options, fields, lines);
}
