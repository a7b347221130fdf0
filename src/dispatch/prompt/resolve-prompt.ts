import { readFileSync, statSync } from 'node:fs';
import { decodeUtf8, unlessMissing } from '../../system/files.ts';
import { limit, MiB } from '../../system/limits.ts';
import { displayPath } from '../../system/paths.ts';
import type { Delivery, DispatchRequest } from '../types.ts';
import { pointToInstructions } from './instruction-files.ts';

const readOnlyNotice =
  'This is a read-only task. Do not create, change or delete files in the project, and do not change its repository.';

export function promptLimit(): number {
  return limit('promptBytes', 4 * MiB);
}

export function promptTooLarge(): Error {
  return new Error('the prompt, with its context files, is over the limit of 4 MiB.');
}

/** The text that the agent gets, before any escapes that it needs. Context files are read here, once. */
export function resolvePrompt(request: DispatchRequest, deliveries: readonly Delivery[]): string {
  const result = deliveries.find(({ option }) => option === 'result file');
  const prompt = [
    ...(request.readOnly ? [[readOnlyNotice, ...pointToInstructions(request.directory)].join(' ')] : []),
    ...(request.contextFiles ?? []).map((path) => quoteContextFile(path, request)),
    request.prompt,
    ...(request.briefing ?? []),
    ...(result ? [askForResult(result)] : []),
  ].join('\n\n');
  if (Buffer.byteLength(prompt) > promptLimit()) throw promptTooLarge();
  return prompt;
}

/** Puts a line before a prompt that starts with `/` or `!`, which agents take for their own or a shell's command. */
export function keepFromBeingCommand(prompt: string): string {
  return /^\s*[/!]/.test(prompt) ? `The task:\n${prompt}` : prompt;
}

function quoteContextFile(path: string, { findReadGuard }: DispatchRequest): string {
  const guard = findReadGuard(path);
  if (guard) throw new Error(`the context file ${displayPath(path)} is kept from agents by the guard "${guard}".`);
  const stats = unlessMissing(() => statSync(path));
  if (!stats?.isFile()) throw new Error(`the context file ${path} ${stats ? 'is not a file' : 'does not exist'}.`);
  if (stats.size > promptLimit()) throw promptTooLarge();
  return `Context from ${path}:\n${toCodeBlock(decodeUtf8(readFileSync(path), path))}`;
}

/** Wraps text in a Markdown code block, with more backticks than the text has in a row, so that the text cannot close it. */
export function toCodeBlock(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const marks = '`'.repeat(longest + 1);
  return `${marks}\n${text}${text.endsWith('\n') ? '' : '\n'}${marks}`;
}

function askForResult({ fromAnswer, written }: Delivery): string {
  return fromAnswer
    ? 'Give your whole result as your final message, which will be saved to a file.'
    : `When you are done, write your result to this file, which you may create: ${written}`;
}
