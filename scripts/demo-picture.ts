// Draws docs/demo.svg from what the demo really prints.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';

const columns = 110;
const cell = { width: 7.85, height: 18 };
const margin = 16;
const styles: Record<string, string> = {
  '1': 'fill="#fff" font-weight="bold"',
  '33': 'fill="#e5c07b"',
  '36': 'fill="#56b6c2"',
};

const { stdout } = await execa(process.execPath, [join(import.meta.dirname, 'demo.ts')], { env: { FORCE_COLOR: '1' } });
const rows = stdout.trim().split('\n').flatMap(wrap);
const [width, height] = [Math.ceil(columns * cell.width) + 2 * margin, rows.length * cell.height + 2 * margin];
const texts = rows.map(
  (row, index) => `<text x="${margin}" y="${margin + 13 + index * cell.height}" xml:space="preserve">${row}</text>`,
);
writeFileSync(
  join(import.meta.dirname, '..', 'docs', 'demo.svg'),
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" font-family="Menlo, 'DejaVu Sans Mono', monospace" font-size="13" fill="#c8ccd4">
<title>The output of npm run demo</title>
<rect width="${width}" height="${height}" rx="8" fill="#1e2127"/>
${texts.join('\n')}
</svg>
`,
);

/** The demo styles only the start of a line. */
function wrap(line: string): string[] {
  const [, code = '', lead = '', rest = line] = /^\p{Cc}\[(\d+)m(\P{Cc}*)\p{Cc}\[\d+m(.*)/u.exec(line) ?? [];
  const [first = '', ...others] =
    rest.match(new RegExp(`.{1,${Math.max(1, columns - lead.length)}}(?: |$)`, 'g')) ?? [];
  const styled = lead ? `<tspan ${styles[code]}>${escapeXml(lead)}</tspan>` : '';
  return [styled + escapeXml(first), ...others.map((text) => ' '.repeat(lead.length + 1) + escapeXml(text))];
}

function escapeXml(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
