// What the checks of JSON, YAML and TOML share.
import { isUtf8 } from 'node:buffer';
import { limit, MiB } from '../../../system/limits.ts';
import { lineAt, type Problem, type Rule, TooLarge } from '../check.ts';

/** A rule that gives a parser each file's text, without a byte order mark. */
export function createSyntaxRule(mostMiB: number, parse: (text: string, path: string) => Problem[]): Rule {
  const mostBytes = limit('checkedFileBytes', mostMiB * MiB);
  return {
    findProblems({ path, stats, readBytes }) {
      if (stats.size > mostBytes) throw new TooLarge(`${mostMiB} MiB`);
      const bytes = readBytes();
      if (!bytes?.length) return [];
      const text = bytes.toString().replace(/^\uFEFF/, '');
      if (!isUtf8(bytes)) return [{ line: lineAt(text, text.indexOf('\uFFFD')), message: 'is not UTF-8' }];
      try {
        return parse(text, path);
      } catch (error) {
        if (error instanceof RangeError) return [{ message: 'is nested too deeply to parse' }];
        throw error;
      }
    },
    excuses: (_, { binary }) => binary === 'set',
  };
}
