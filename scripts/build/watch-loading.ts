// Loads the snapshot's code as the packer will, to see which built-in modules it really asks for. No pattern could tell
// a call that runs while a module loads from one inside a function.
import { execaSync } from 'execa';

interface BuiltInRequest {
  /** The module that holds the call. */
  module: string;
  name: string;
}

// It reads the bundle from stdin, and prints each request as a name and a line of the bundle. The main function never runs.
const watcher = `
  const requests = [];
  const { getBuiltinModule } = process;
  process.getBuiltinModule = (name) => {
    const site = util.getCallSites(50).find(({ scriptName }) => scriptName === 'snapshot');
    if (site) requests.push([name, site.lineNumber]);
    return getBuiltinModule(name);
  };
  v8.startupSnapshot.setDeserializeMainFunction = () => {};
  process.on('exit', () => fs.writeFileSync(1, '\\n' + JSON.stringify(requests)));
  vm.compileFunction(fs.readFileSync(0, 'utf8'), ['require'], { filename: 'snapshot' })(require);`;

/** Runs an unminified bundle in a process of its own, and lists its calls of `process.getBuiltinModule`. */
export function watchLoading(code: string): BuiltInRequest[] {
  const { stdout } = execaSync(process.execPath, ['-e', watcher], { input: code, extendEnv: false, timeout: 60_000 });
  const requests: [name: string, line: number][] = JSON.parse(stdout.slice(stdout.lastIndexOf('\n')));
  // esbuild puts a comment with the module's path before each module's code.
  const headings = code.split('\n').map((line) => /^\/\/ (\S+)$/.exec(line)?.[1]);
  return requests.map(([name, line]) => ({ name, module: headings.slice(0, line).findLast(Boolean) ?? 'the bundle' }));
}
