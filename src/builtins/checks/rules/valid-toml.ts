import { parse, TomlError } from 'smol-toml';
import type { Check } from '../check.ts';
import { createSyntaxRule } from './syntax.ts';

export const validToml: Check = () =>
  createSyntaxRule(10, (text) => {
    try {
      parse(text, { integersAsBigInt: 'asNeeded' });
      return [];
    } catch (error) {
      if (!(error instanceof TomlError)) throw error;
      // The rest of the message quotes the file.
      const [cause = ''] = error.message.replace('Invalid TOML document: ', '').split('\n');
      return [{ line: error.line, message: `is not TOML: ${cause}` }];
    }
  });
