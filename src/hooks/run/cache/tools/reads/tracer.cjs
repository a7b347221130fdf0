// Written by agenthooks. Node loads this ahead of a built-in tool, to note what the tool's result depends on.
// Each note is a letter for its kind, a name and a NUL. trace.ts has the kinds.
// @ts-nocheck: it wraps functions of every signature.
const fs = require('node:fs');
const { dirname, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');

const { existsSync, fstatSync, unlinkSync, writeSync } = fs;
const logPath = process.env.AGENTHOOKS_READS ?? '';
// A child of the tool may start when the log is gone, and must still run.
const log = existsSync(logPath) ? fs.openSync(logPath, fs.constants.O_WRONLY | fs.constants.O_APPEND) : -1;
const noted = new Set();

let holder = Number(process.env.AGENTHOOKS_HOLDER);

/** Waits until agenthooks makes the log executable. Exits if it deletes the log instead, or dies. */
function hold() {
  const pid = holder;
  holder = 0;
  note('h', '');
  for (let stats = fstatSync(log); !(stats.mode & 0o100); stats = fstatSync(log)) {
    try {
      process.kill(pid, 0);
    } catch {
      process.exit(1);
    }
    if (!existsSync(logPath)) process.exit(1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  }
}

function note(kind, name) {
  if (holder && kind !== 'v' && !name.includes('/node_modules/')) hold();
  if (noted.has(kind + name)) return;
  noted.add(kind + name);
  const isPresent = kind === 'r' && !name.includes('/node_modules/') && existsSync(name);
  const bytes = Buffer.from(`${isPresent ? 'p' : kind}${name}\0`);
  if (writeSync(log, bytes) < bytes.length) throw new Error('short write');
}

function notePath(kind, path) {
  if (path instanceof URL) note(/\.([cm]?[jt]s|json)$/.test(path.pathname) ? 'm' : kind, fileURLToPath(path));
  else if (typeof path === 'string' || Buffer.isBuffer(path)) note(kind, resolve(String(path)));
}

/** Never throws into the tool. A log with a gap is deleted, so that nothing is cached. */
function safely(take, ...args) {
  try {
    take(...args);
  } catch {
    if (existsSync(logPath)) unlinkSync(logPath);
  }
}

function watch(owner, names, take) {
  for (const name of names.filter((each) => typeof owner[each] === 'function')) {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        safely(take, ...args);
        return Reflect.apply(original, self, args);
      },
    });
  }
}

function watchFiles(names, take) {
  watch(fs, [...names, ...names.map((name) => `${name}Sync`)], take);
  watch(fs.promises, names, take);
}

watchFiles(['readFile', 'stat', 'lstat', 'access', 'exists', 'readlink', 'realpath'], (path) => notePath('r', path));
watchFiles(['copyFile', 'openAsBlob'], (path) => notePath('r', path));
watch(fs.realpathSync, ['native'], (path) => notePath('r', path));
watch(process, ['loadEnvFile'], (path = '.env') => notePath('r', path));
watchFiles(['open'], (path, flags) => /^[wa]/.test(typeof flags === 'string' ? flags : '') || notePath('r', path));
watchFiles(['readdir', 'opendir'], (path, options) => (options?.recursive ? note('?', 'a tree') : notePath('l', path)));
watchFiles(['glob', 'cp'], () => note('?', 'a tree'));
watch(require('node:net').Socket.prototype, ['connect'], () => note('?', 'the network'));
watchFiles(['writeFile'], (path, data) => {
  if (typeof path === 'string' && typeof data === 'string' && !path.includes('/node_modules/'))
    note('w', require('node:crypto').createHash('sha256').update(data).digest('hex') + resolve(path));
});

const Module = require('node:module');
watch(Module.prototype, ['load'], (path) => notePath('m', path));
watch(Module, ['_resolveFilename'], (name, parent) => {
  if (parent?.filename && !parent.filename.includes('/node_modules/') && !Module.isBuiltin(name))
    note('s', JSON.stringify([dirname(parent.filename), name]));
});

const children = require('node:child_process');
watch(children, ['spawnSync', 'execSync', 'execFileSync'], (program) => note('x', String(program)));
watch(children.ChildProcess.prototype, ['spawn'], ({ file }) => note('x', String(file)));
watch(process, ['execve'], (program) => note('x', String(program)));

const noteVariable = (name) => typeof name === 'string' && safely(note, 'v', name);

/** Packages such as `debug` look through all the names for their own, which says nothing of the result. */
function noteForProject(name) {
  const frames = String(new Error().stack).split('\n');
  const caller = frames.find((frame) => /[/]|node:/.test(frame) && !frame.includes(__filename));
  if (!/\/node_modules\/|node:/.test(caller ?? '')) noteVariable(name);
}

process.env = new Proxy(process.env, {
  ownKeys: (env) => {
    safely(noteForProject, '*');
    return Reflect.ownKeys(env);
  },
  getOwnPropertyDescriptor: (env, name) => {
    safely(name in env ? noteForProject : noteVariable, name);
    return Reflect.getOwnPropertyDescriptor(env, name);
  },
  get: (env, name) => {
    // Only code that copies the whole environment asks for ours. What it then looks for in the copy is out of sight.
    noteVariable(name === 'AGENTHOOKS_READS' ? '*' : name);
    return env[name];
  },
  has: (env, name) => {
    noteVariable(name);
    return name in env;
  },
  set: (env, name, value) => Reflect.set(env, name, value),
});
