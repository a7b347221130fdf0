/**
 * The plugin that `install` writes. It runs in OpenCode's Bun. plugin-text.ts fills in `entries`, and drops block comments
 * like this one. Teams commit the result, so after any other change, list its new hash there.
 * @import { BusEvent, Call, Client, Entry, Hooks, Inbox, McpServers } from './plugin-types.d.ts'
 * @import { PartEvent, PermissionEvent, Prompt, Session, Verdict } from './plugin-types.d.ts'
 */
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { text as readText } from 'node:stream/consumers';
import { isMainThread } from 'node:worker_threads';

/** @type {Entry[]} */
const entries = [];
const script =
  'ah="${AGENTHOOKS_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/agenthooks}/launcher"; [ -r "$ah" ] && . "$ah"';
const flags = process.argv.slice(2);
const isHeadless = isMainThread && flags.includes('run') && !flags.some((flag) => /^(-i|--interactive)$/.test(flag));
/** @param {(string | undefined)[]} texts */
const join = (...texts) => texts.filter(Boolean).join('\n\n');

/**
 * @param {{ client: Client, directory: string }} input
 * @returns {Promise<Hooks>}
 */
export default async function agenthooks({ client, directory }) {
  // Windows has no /bin/sh, and so no agenthooks.
  if (process.platform === 'win32') return {};
  // The user's plugin and the project's both load. The first serves the entries of both.
  /** @type {WeakMap<Client, Entry[]>} */
  const loaded = Reflect.get(globalThis, Symbol.for('agenthooks')) ?? new WeakMap();
  Reflect.set(globalThis, Symbol.for('agenthooks'), loaded);
  if (loaded.has(client)) {
    loaded.get(client)?.push(...entries);
    return {};
  }
  const wanted = [...entries];
  loaded.set(client, wanted);
  /** @type {Map<string | undefined, Session>} */
  const sessions = new Map();
  /** @type {Map<string | undefined, Call>} */
  const calls = new Map();
  /**
   * The context for each failed tool call.
   * @type {Map<string, Promise<string>>}
   */
  const notes = new Map();
  /** @type {McpServers} */
  let servers = {};
  /** @type {Inbox | undefined} */
  let inbox;

  // Resolves to a verdict and never rejects, because OpenCode takes any exception for a denial.
  /**
   * @param {string} native
   * @param {Session | undefined} session
   * @param {object} payload
   * @param {string} [tool]
   * @returns {Promise<Verdict>}
   */
  async function forward(native, session, payload, tool) {
    const entry = wanted.find((each) => each.native === native && new RegExp(each.tools ?? '').test(tool ?? ''));
    if (!entry || !session) return {};
    try {
      const args = ['run', '--provider', 'opencode', '--event', native, ...(entry.detached ? ['--async'] : [])];
      const child = spawn('/bin/sh', ['-c', script, 'agenthooks', ...args], {
        cwd: directory,
        stdio: ['pipe', 'pipe', 'ignore'],
        timeout: entry.seconds * 1000,
      });
      child.on('error', () => {});
      const { id, root, agent, continued } = session;
      const known = {
        session: { id, root, agent, continued, directory, inbox: inbox?.path },
        server: findServer(tool),
      };
      child.stdin.on('error', () => {}).end(JSON.stringify({ ...payload, ...known }));
      const verdict = JSON.parse(await readText(child.stdout));
      if (verdict.message) tell(verdict.message);
      if (!isHeadless) inbox ??= openInbox();
      return verdict;
    } catch {
      return {};
    }
  }

  /** @param {string | undefined} tool */
  function findServer(tool) {
    const [name] = Object.keys(servers)
      .filter((each) => tool?.startsWith(`${each.replace(/[^\w-]/g, '_')}_`))
      .sort((a, b) => b.length - a.length);
    if (!name) return undefined;
    const { url, command: [command, ...args] = [] } = servers[name] ?? {};
    return { name, url, command, args };
  }

  /** @param {string | undefined} message */
  function tell(message) {
    if (isHeadless) process.stderr.write(`${message}\n`);
    else client.tui.showToast({ body: { message, variant: 'warning' } }).catch(() => {});
  }

  // Without its agent and model, a message would take the session out of plan mode, and back to the default model.
  /**
   * @param {Session} session
   * @param {string} text
   * @returns {Prompt}
   */
  function toPrompt({ id, agent, model, variant }, text) {
    return { path: { id }, body: { agent, model, variant, parts: [{ type: 'text', text }] } };
  }

  // A socket in a private directory, through which a background result wakes an idle session.
  /** @returns {Inbox} */
  function openInbox() {
    const server = createServer((socket) => {
      let line = '';
      socket.setEncoding('utf8').on('error', () => {});
      socket.on('data', (chunk) => {
        line += chunk;
        if (line.endsWith('\n'))
          receive(line).then(
            () => socket.end(),
            (error) => socket.end(String(error)),
          );
      });
    });
    try {
      const folder = mkdtempSync(`${tmpdir()}/agenthooks-`);
      const path = `${folder}/inbox`;
      server.on('error', () => {});
      server.listen(path).unref();
      return { server, folder, path };
    } catch {
      return {};
    }
  }

  /** @param {string} line */
  async function receive(line) {
    const { id, text } = JSON.parse(line);
    const session = sessions.get(id);
    if (!session) throw new Error(`this OpenCode has no session ${id}`);
    await client.session.promptAsync({ ...toPrompt(session, text), throwOnError: true });
  }

  /**
   * @param {string} id
   * @param {string} agent
   */
  async function startSession(id, agent) {
    const { data: info } = await client.session.get({ path: { id } }).catch(() => ({ data: undefined }));
    const root = sessions.get(info?.parentID)?.root ?? info?.parentID ?? id;
    /** @type {Session} */
    const session = { id, root, agent, isBorrowed: process.env.AGENTHOOKS_OPENCODE_CONTINUES === id };
    sessions.set(id, session);
    if (!session.isBorrowed)
      session.context = (await forward('session.created', session, { properties: { info } })).context;
    return session;
  }

  /**
   * Runs the stop hooks, once for each turn.
   * @param {Session | undefined} session
   * @param {BusEvent} event
   * @returns {Promise<unknown> | undefined}
   */
  function endTurn(session, event = { type: 'session.idle', properties: {} }) {
    if (session?.isBusy) {
      session.isBusy = false;
      session.verdict = forward(
        session.hasAnswered ? 'session.idle' : 'session.error',
        session,
        session.failure ?? event,
      );
      session.ending = session.verdict.then(({ decision, reason }) =>
        decision === 'deny' ? goOn(session, reason) : undefined,
      );
    }
    return session?.ending?.catch((error) => tell(`agenthooks could not continue the turn: ${error}`));
  }

  /**
   * Continues the turn with a stop hook's reason.
   * @param {Session} session
   * @returns {Promise<void>}
   */
  async function goOn(session, reason = '') {
    session.isGoingOn = true;
    if (isHeadless && session.root === session.id) return runAgain(session, reason);
    const { data } = await client.session.prompt({ ...toPrompt(session, reason), throwOnError: true });
    session.answer = data.parts.findLast(({ type }) => type === 'text')?.text;
    await endTurn(session);
  }

  // "opencode run" stops printing and shuts down at the first idle, so a second one continues on the same stdout.
  /**
   * @param {Session} session
   * @param {string} reason
   */
  function runAgain({ id, agent, model, variant }, reason) {
    const args = [
      ...['run', '--session', id, '--agent', `${agent}`, '--model', `${model?.providerID}/${model?.modelID}`],
      ...(variant ? ['--variant', variant] : []),
      ...(/(^|\0)--format[=\0]json/.test(flags.join('\0')) ? ['--format', 'json'] : []),
      ...flags.filter((flag) => flag === '--auto' || flag === '--thinking'),
    ];
    const env = { ...process.env, PWD: directory, AGENTHOOKS_OPENCODE_CONTINUES: id };
    const child = spawn(process.execPath, args, { cwd: directory, env, stdio: ['pipe', 'inherit', 'inherit'] });
    child.stdin.on('error', () => {}).end(reason);
    return new Promise((resolve, reject) => child.on('error', reject).on('exit', resolve)).then((code) => {
      if (code !== 0) process.exitCode = code ?? 1;
    });
  }

  /**
   * @param {Session} session
   * @param {PermissionEvent} event
   */
  async function answerPermission(session, event) {
    const { id, tool } = event.properties;
    const call = calls.get(tool?.callID);
    const { decision, reason } = await forward(
      event.type,
      session,
      { ...event, ...call?.payload },
      call?.payload.input.tool,
    );
    if (decision !== 'allow' && decision !== 'deny') return;
    if (decision === 'deny' && call) call.context = join(call.context, reason);
    const body = { response: decision === 'allow' ? 'once' : 'reject' };
    await client.postSessionIdPermissionsPermissionId({ path: { id: session.id, permissionID: id }, body });
  }

  /**
   * @param {Session} session
   * @param {PartEvent} event
   */
  function reportFailure(session, event) {
    const { callID, tool } = event.properties.part;
    const call = calls.get(callID);
    if (!call) return;
    calls.delete(callID);
    notes.set(
      callID,
      forward(event.type, session, event, tool).then(({ context }) => join(call.context, context)),
    );
  }

  return {
    config: async (config) => {
      servers = config.mcp ?? {};
    },
    'shell.env': async ({ sessionID }, { env }) => {
      if (sessionID) env.AGENTHOOKS_OPENCODE_SESSION = sessions.get(sessionID)?.root ?? sessionID;
    },
    'chat.message': async (input, output) => {
      const { id: messageID, sessionID, agent, model } = output.message;
      const session = sessions.get(sessionID) ?? (await startSession(sessionID, agent));
      await session.verdict;
      const continued = session.isGoingOn || session.isBorrowed;
      Object.assign(session, { agent, model, variant: input.variant, continued, isGoingOn: false });
      const { decision, reason, context } = await forward('chat.message', session, { input, output });
      if (decision === 'deny') {
        tell(reason);
        throw new Error(reason);
      }
      const text = join(session.context, context);
      // Parts are ordered by id.
      const id = `${output.parts.at(-1)?.id ?? `prt_${messageID}`}z`;
      if (text) output.parts.push({ id, sessionID, messageID, type: 'text', text, synthetic: true });
      Object.assign(session, { context: undefined, failure: undefined, isBusy: true, hasAnswered: false });
    },
    'tool.execute.before': async (input, output) => {
      const payload = { input, output };
      const verdict = await forward('tool.execute.before', sessions.get(input.sessionID), payload, input.tool);
      if (verdict.decision === 'deny') throw new Error(join(verdict.reason, verdict.context));
      calls.set(input.callID, { payload, context: verdict.context });
      if (!verdict.input) return;
      // The tool keeps the object that it passed.
      for (const key of Object.keys(output.args)) delete output.args[key];
      Object.assign(output.args, verdict.input);
    },
    'tool.execute.after': async (input, output) => {
      const child = input.tool === 'task' ? sessions.get(output?.metadata?.sessionId) : undefined;
      if (child?.hasAnswered) await endTurn(child);
      if (child?.answer) output.output = join(output.output, 'The task then went on, and ended with:', child.answer);
      if (child) child.answer = undefined;
      const verdict = await forward('tool.execute.after', sessions.get(input.sessionID), { input, output }, input.tool);
      const context = join(calls.get(input.callID)?.context, verdict.context);
      calls.delete(input.callID);
      const text = typeof verdict.output === 'string' ? verdict.output : JSON.stringify(verdict.output);
      if (Array.isArray(output?.content)) {
        if (text !== undefined) output.content = [{ type: 'text', text }];
        if (context) output.content.push({ type: 'text', text: context });
      } else if (output && (text !== undefined || context)) output.output = join(text ?? output.output, context);
    },
    'experimental.chat.messages.transform': async (_, { messages }) => {
      for (const { callID, state } of messages.flatMap(({ parts }) => parts)) {
        if (state?.status === 'error' && notes.has(callID)) state.error = join(state.error, await notes.get(callID));
      }
    },
    'experimental.session.compacting': async (input, output) => {
      await forward('experimental.session.compacting', sessions.get(input.sessionID), { input, output });
    },
    'command.execute.before': async (input, output) => {
      await forward('command.execute.before', sessions.get(input.sessionID) ?? { id: input.sessionID }, {
        input,
        output,
      });
    },
    event: async ({ event }) => {
      const session = sessions.get(event.properties?.sessionID);
      if (!session) return;
      if (event.type === 'session.idle') await endTurn(session, event);
      else if (event.type === 'session.error') session.failure = event;
      else if (event.type === 'permission.asked') await answerPermission(session, event).catch(() => {});
      else if (event.type === 'message.part.updated') {
        if (event.properties.part.state?.status === 'error') reportFailure(session, event);
      } else if (event.type === 'session.compacted' || event.type === 'permission.replied')
        await forward(event.type, session, event);
      else if (event.type === 'message.updated' && event.properties.info.role === 'assistant') {
        const { info } = event.properties;
        session.hasAnswered = Boolean(info.finish) && info.finish !== 'tool-calls' && !info.error;
        if (session.hasAnswered) session.failure = undefined;
      }
    },
    dispose: async () => {
      loaded.delete(client);
      for (const session of sessions.values()) {
        if (isHeadless) await endTurn(session);
        if (session.root === session.id && !session.isBorrowed) await forward('dispose', session, {});
      }
      inbox?.server?.close();
      if (inbox?.folder) rmSync(inbox.folder, { recursive: true, force: true });
    },
  };
}
