/** An event as the engine sees it. Nothing exists at its root. */
export const createEvent = (event, fields = {}) => ({
  provider: 'claude',
  event,
  native: event,
  session: { id: 'session-1' },
  cwd: '/repo',
  root: '/repo',
  files: [],
  raw: {},
  ...fields,
});

export const createTool = (toolClass, fields = {}) => ({
  class: toolClass,
  name: 'Tool',
  id: '',
  input: {},
  ...fields,
});

export const createShellEvent = (command, event = 'pre-tool') =>
  createEvent(event, { tool: createTool('shell', { name: 'Bash', command, input: { command } }) });
