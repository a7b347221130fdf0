import type { SourceMap, SourceMapPayload } from 'node:module';

/** What the build stores beside each bundle, as the asset `<bundle>.map`. */
export interface BundleMap {
  payload: SourceMapPayload;
  /** In the order of the bundle. */
  functions: RenamedFunction[];
}

/** Where the bundle defines a function, and what the source calls it. */
export interface RenamedFunction {
  line: number;
  column: number;
  minified: string;
  name: string;
}

type LoadedMap = Pick<BundleMap, 'functions'> & { sourceMap: SourceMap };

const bundledFrame = /^(async )?(?:(.+?) \()?(?:.*\/)?(hot|lazy|libraries|checks)\.cjs:(\d+):(\d+)\)?$/;
const loadedMaps = new Map<string, LoadedMap>();

/** Where an error was thrown, innermost first, as `name (src/file.ts:line:column)`. It reads the source maps, which is slow. */
export function listStackFrames(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  return [...frames.matchAll(/^ +at (.+)$/gm)].map(([, frame = '']) => {
    try {
      return findInSource(frame);
    } catch {
      // The warm worker's fence refuses the assets. Reporting one error must not raise another.
      return frame;
    }
  });
}

function findInSource(frame: string): string {
  const [, prefix = '', label = '<anonymous>', bundle, ...position] = bundledFrame.exec(frame) ?? [];
  if (!bundle) return frame;
  const [line = 0, column = 0] = position.map(Number);
  const { sourceMap, functions } = loadMap(bundle);
  const origin = sourceMap.findOrigin(line, column);
  if (!('fileName' in origin)) return frame;
  // V8 writes `a`, `new a` or `Object.a [as key]`. Minified names repeat, so the nearest definition is the one.
  const name = label.replace(/[\w$]+(?=$| \[as )/, (minified) => {
    const definition = functions.findLast(
      (each) => each.minified === minified && (each.line < line || (each.line === line && each.column <= column)),
    );
    return definition?.name ?? minified;
  });
  return `${prefix}${name} (${origin.fileName}:${origin.lineNumber}:${origin.columnNumber})`;
}

function loadMap(bundle: string): LoadedMap {
  const loaded = loadedMaps.get(bundle);
  if (loaded) return loaded;
  const asset = process.getBuiltinModule('node:sea').getAsset(`${bundle}.map`, 'utf8');
  const { payload, functions }: BundleMap = JSON.parse(asset);
  const map = { functions, sourceMap: new (process.getBuiltinModule('node:module').SourceMap)(payload) };
  loadedMaps.set(bundle, map);
  return map;
}
