import { z } from 'zod';
import { findWorktree, type Workspace, workspaceAt } from '../../git/workspace.ts';
import { parseSessionKey } from '../../sessions/session.ts';
import { answerDismiss, answerList, answerReopen, answerShow } from '../findings/answers.ts';
import type { McpCaller } from './caller.ts';
import { defineTool, type McpTool } from './tool.ts';

const findingId = z.string().describe('Such as f-1.');

export const findingTools: readonly McpTool[] = [
  defineTool({
    name: 'findings_list',
    description: 'List the findings of code reviews that are open on the current branch.',
    input: z.object({ all: z.boolean().optional().describe('Also the closed ones, and those of other branches.') }),
    isReadOnly: true,
    call: ({ all }, caller) => answerList(findWorkspace(caller), all),
  }),
  defineTool({
    name: 'findings_show',
    description: "Read one of a review's findings in full.",
    input: z.object({ id: findingId }),
    isReadOnly: true,
    call: ({ id }, caller) => answerShow(findWorkspace(caller), id),
  }),
  defineTool({
    name: 'findings_dismiss',
    description: 'Close a finding that is wrong. One that you have fixed needs no call: the next review resolves it.',
    input: z.object({ id: findingId, reason: z.string().describe('Why it is wrong. The person is shown this.') }),
    isReadOnly: false,
    call({ id, reason }, caller) {
      // Whoever calls a tool is an agent, even if its session is unknown.
      const { session, repository } = caller.viewer;
      return answerDismiss(findWorkspace(caller), id, { reason, session: session === repository ? 'mcp' : session });
    },
  }),
  defineTool({
    name: 'findings_reopen',
    description: 'Open a dismissed or resolved finding again.',
    input: z.object({ id: findingId, reason: z.string().optional().describe('Why. Later reviews are told.') }),
    isReadOnly: false,
    call: ({ id, reason }, caller) => answerReopen(findWorkspace(caller), id, reason),
  }),
];

/** The worktree in which the session last acted, which need not be where the server started. */
function findWorkspace({ viewer }: McpCaller): Workspace {
  const root = parseSessionKey(viewer.repository).id;
  return findWorktree(root) ?? workspaceAt(root);
}
