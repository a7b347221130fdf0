import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Globs } from '../../../config/config.ts';
import { parseJson } from '../../../system/json.ts';
import type { Check, Problem } from '../check.ts';
import { createSyntaxRule } from './syntax.ts';

// The files whose own programs read comments and trailing commas.
const commentedNames =
  '[tj]sconfig[^/]* [^/]*\\.tsconfig \\.?devcontainer devcontainer-feature \\.eslintrc \\.babelrc \\.oxlintrc \\.oxfmtrc \\.markdownlint \\.?cspell \\.?renovate(?:rc)? api-extractor appsettings[^/]* launchSettings deno dprint language-configuration nx opencode pyrightconfig rush tsdoc tslint turbo typedoc wrangler';
const commented = new RegExp(
  `\\.jsonc$|(?:^|/)(?:(?:${commentedNames.replaceAll(' ', '|')})|(?:\\.vscode|\\.zed|\\.devcontainer|tsconfig|typescript-config)/[^/]*)\\.json$`,
);

export const validJson: Check = ({ options, filter, paths }) => {
  const named = new Set(options.comments ? filter(options.comments as Globs, paths) : []);
  return createSyntaxRule(10, (text, path) =>
    isPlainJson(text) ? [] : findFirstProblem(text, named.has(path) || commented.test(path)),
  );
};

/** A quick pass for most files. Parsing drops a repeated key, and so its colon. */
function isPlainJson(text: string): boolean {
  const countColons = (json: string): number => json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[^":]+/g, '').length;
  const value = parseJson(text);
  return value !== undefined && countColons(text) === countColons(JSON.stringify(value));
}

function findFirstProblem(text: string, allowsComments: boolean): Problem[] {
  const problems: Problem[] = [];
  const keys: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void keys.push(new Set()),
      onObjectEnd: () => void keys.pop(),
      onObjectProperty(key, _offset, _length, line) {
        // `"//"` is npm's way to write a comment.
        if (keys.at(-1)?.has(key) && key !== '//')
          problems[0] ??= { line: line + 1, message: `repeats the key "${key}"` };
        keys.at(-1)?.add(key);
      },
      onError(code, _offset, _length, line) {
        const words = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        problems[0] ??= { line: line + 1, message: `is not JSON: ${words}` };
      },
    },
    { disallowComments: !allowsComments, allowTrailingComma: allowsComments, allowEmptyContent: allowsComments },
  );
  return problems;
}
