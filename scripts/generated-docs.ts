// Writes the parts of the manual that come from tables in the code. With --check, fails when one is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtins } from '../src/builtins/table.ts';
import { renderProvidersPage } from './capability-table.ts';

const pages: Record<string, (present: string) => string> = {
  'docs/providers.md': renderProvidersPage,
  'docs/builtins.md': (present) =>
    present.replace(/(?<=^<!-- Generated .*\n)[\s\S]*?(?=^<!-- End of)/m, () => `\n${renderBuiltinsTable()}\n\n`),
};

for (const [name, render] of Object.entries(pages)) {
  const path = join(import.meta.dirname, '..', name);
  const present = readFileSync(path, 'utf8');
  const page = render(present);
  if (!process.argv.includes('--check')) writeFileSync(path, page);
  else if (present !== page) {
    console.error(`${name} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}

function renderBuiltinsTable(): string {
  const rows = Object.entries(builtins).map(([name, { summary, settings, options }]) => {
    const keys = Object.entries(options).map(
      ([key, option]) =>
        `\`${key}\`: ${option.description}${'default' in option ? ` (default \`${[option.default].flat().join(', ')}\`)` : ''}.`,
    );
    return `| \`${name}\` | ${summary} | ${settings.on.map((event) => `\`${event}\``).join(', ')} | ${keys.join(' ')} |`;
  });
  return ['| Name | Does | On | `with` |', '| --- | --- | --- | --- |', ...rows].join('\n');
}
