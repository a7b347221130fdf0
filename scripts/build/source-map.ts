import { SourceMap, type SourceMapPayload } from 'node:module';
import type { BundleMap, RenamedFunction } from '../../src/system/stack-trace.ts';
import type { Bundle } from './esbuild.ts';

// Where minified code names a function: `function a(`, `a=(b,c)=>`, `a=async b=>`, `a=class` and the like.
const functionName =
  /(?<=\b(?:function[ *]|class ))[\w$]+|(?<![\w$.])[\w$]+(?==(?:async ?)?(?:\(|[\w$]+=>|function\b|class\b))/g;

/** The asset that src/system/stack-trace.ts reads: the source map, and the real name of each function. */
export function renderBundleMap({ code, map }: Bundle): string {
  const payload: SourceMapPayload = JSON.parse(map);
  payload.sources = payload.sources.map((path) => path.replace(/.*(?=node_modules\/)/, ''));
  const sourceMap = new SourceMap(payload);
  const functions = code.split('\n').flatMap((text, index) =>
    [...text.matchAll(functionName)].flatMap((match): RenamedFunction[] => {
      const [line, column] = [index + 1, match.index + 1];
      const origin = sourceMap.findOrigin(line, column);
      return 'name' in origin && origin.name ? [{ line, column, minified: match[0], name: origin.name }] : [];
    }),
  );
  return JSON.stringify({ payload, functions } satisfies BundleMap);
}
