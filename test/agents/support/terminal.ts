import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { isRunning, waitUntil } from '../../support/waiting.ts';

/** Runs an interactive program in a tmux server of the test's own, and waits for its prompt: by default an agent's. */
export async function openTerminal(sandbox, command: string, prompt = /[❯›]|Ask anything/) {
  const tmux = async (...args) =>
    (await sandbox.run('tmux', ['-S', join(sandbox.base, 'tmux.sock'), '-f', '/dev/null', ...args])).stdout;
  const pid = await tmux('new-session', '-d', '-P', '-F', '#{pane_pid}', '-x', '160', '-y', '60', command);
  if (!pid) throw new Error('tmux did not start. Is it installed?');
  onTestFinished(async () => {
    await tmux('kill-server');
    await waitUntil(() => !isRunning(pid));
  });
  const screen = () => tmux('capture-pane', '-p');
  const shows = (text) =>
    waitUntil(async () => (await screen()).includes(text)).catch(async () => {
      throw new Error(`the screen never showed "${text}":\n${await screen()}`);
    });
  await waitUntil(async () => prompt.test(await screen()));
  return {
    screen,
    shows,
    type: (text) => tmux('send-keys', '-l', text),
    resize: (columns, rows) => tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`),
    /** The value of a tmux format, such as `#{cursor_flag}`. */
    inspect: (format) => tmux('display-message', '-p', format),
    press: (key) => tmux('send-keys', key),
    async submit(text) {
      await tmux('send-keys', '-l', text);
      await shows(text);
      // An Enter on the heels of the text would count as part of a paste.
      await new Promise((resolve) => setTimeout(resolve, 500));
      await tmux('send-keys', 'Enter');
    },
  };
}
