// What the checks of JSON, YAML and TOML share.
import { errorCode } from '../../../system/errors.ts';
import { limit, MiB } from '../../../system/limits.ts';
import { lineAt, type Problem, type Rule, TooLarge } from '../check.ts';

/** A rule that gives a parser each file's text, without a byte order mark. */
export function createSyntaxRule(mostMiB: number, parse: (text: string, path: string) => Problem[]): Rule {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const mostBytes = limit('checkedFileBytes', mostMiB * MiB);
  return {
    findProblems({ path, stats, readBytes }) {
      if (stats.size > mostBytes) throw new TooLarge(`${mostMiB} MiB`);
      const bytes = readBytes();
      if (!bytes?.length) return [];
      try {
        return parse(decoder.decode(bytes), path);
      } catch (error) {
        if (error instanceof RangeError) return [{ message: 'is nested too deeply to parse' }];
        if (errorCode(error) !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
        const text = bytes.toString();
        return [{ line: lineAt(text, text.indexOf('\uFFFD')), message: 'is not UTF-8' }];
      }
    },
    excuses: (_, { binary }) => binary === 'set',
  };
}
