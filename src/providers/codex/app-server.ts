// A client for `codex app-server`: JSON-RPC with one object to a line, and no `jsonrpc` field.

import { existsSync } from 'node:fs';
import type { Errand } from '../contracts/relay.ts';
import type { LineProcess } from '../shared/line-process.ts';
import { adoptVariables } from '../shared/relay-variables.ts';
import { placeVariables } from './home.ts';

export interface Notification {
  method: string;
  params?: { threadId?: string; turn?: { id: string; status?: string; error?: { message?: string } | null } };
}

export interface AppServer extends LineProcess {
  /**
   * Sends a request. It rejects with a refusal on an error response, and stays pending if the server exits: race it
   * with `over`.
   */
  request<Result>(method: string, params: object): Promise<Result>;
  notify(method: string): void;
}

interface Frame extends Partial<Notification> {
  id?: number | string;
  result?: unknown;
  error?: { message?: string };
}

const desktopProgram = '/Applications/Codex.app/Contents/Resources/codex';
const approvals = ['item/commandExecution/requestApproval', 'item/fileChange/requestApproval'];

export async function startAppServer(errand: Errand, onNotification: (each: Notification) => void): Promise<AppServer> {
  const waiting = new Map<unknown, (response: Frame) => void>();
  const send = (frame: object): void => void running.stdin.write(`${JSON.stringify(frame)}\n`);
  const onFrame = (frame: Frame): void => {
    const { id, method } = frame;
    // The server numbers its own requests from 0, so only `method` tells one from a response.
    if (method === undefined) waiting.get(id)?.(frame);
    else if (id === undefined) onNotification({ method, params: frame.params });
    else if (approvals.includes(method)) send({ id, result: { decision: 'decline' } });
    else send({ id, error: { code: -32601, message: 'Nobody is here to answer: agenthooks started this turn.' } });
  };
  const { startLineProcess } = await import('../shared/line-process.ts');
  const running = await startLineProcess(errand, {
    program: chooseProgram(),
    args: ['app-server', '--listen', 'stdio://'],
    env: adoptVariables(errand, placeVariables),
    onFrame,
  });
  const request = <Result>(method: string, params: object): Promise<Result> =>
    new Promise((resolve, reject) => {
      const id = waiting.size + 1;
      waiting.set(id, ({ result, error }) => {
        if (error) reject(Object.assign(new Error(`${method}: ${error.message}`), { name: 'Refusal' }));
        else resolve(result as Result);
      });
      send({ id, method, params });
    });
  return { ...running, request, notify: (method) => send({ method }) };
}

export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && error.name === 'Refusal';
}

function chooseProgram(): string {
  const hasDesktopApp = process.platform === 'darwin' && existsSync(desktopProgram);
  return process.env.AGENTHOOKS_CODEX_BIN || (hasDesktopApp ? desktopProgram : 'codex');
}
