import { parseJsonObject } from '../../system/json.ts';
import { MiB } from '../../system/limits.ts';
import { flattenText } from '../../system/text.ts';
import type { ReportedFinding } from './format.ts';
import { readFinding } from './read-finding.ts';
import { severities } from './severity.ts';

/** With no findings, it is a pass. An unreadable answer leaves its commits unreviewed. */
export type Answer =
  { kind: 'read'; findings: ReportedFinding[]; resolved: string[] } | { kind: 'unreadable'; cause: string };

const longestAnswer = MiB;
/** Past this, the most severe are kept. */
const mostFindings = 100;
const mostResolved = 1000;

const startOfReport = /^\{\s*"(?:findings|resolved)"/m;
// A wrapper script may print its model's refusal and still exit with 0.
const refusals = [
  /(?:API |[\w.]*)error:.{0,80}(?:\b(?:401|429)\b|(?:rate|usage).limit|API key|quota|overloaded)/,
  /API error: [45]\d\d\b/,
  /(?:HTTP )?(?:401 Unauthorized|429 Too Many|50\d (?:Internal Server|Bad Gateway|Service Unavailable))/,
  /(?:Incorrect|Invalid) API key|Not logged in\b(?! users?)|Credit balance is too low/,
  /(?:\w+ ){0,2}(?:(?:rate|usage) limit|quota) (?:exceeded|reached)(?! (?:is|errors?|responses?)\b)/,
  /You(?:['’]ve| have)? (?:hit|reached|exceeded) your .{0,30}(?:limit|quota)/,
];
const apiError = new RegExp(`^(?:${refusals.map(({ source }) => source).join('|')})`, 'i');
const stockPhrase =
  '(?:no|zero) (?:new )?(?:issues?|defects?|problems?|findings?|bugs?|concerns?)(?: were)?(?: found| detected| to report)?|nothing to report|looks good(?: to me)?|lgtm|all good';
const stockPass = new RegExp(`^(?:pass(?: (?:${stockPhrase}))*|(?:(?:${stockPhrase}) )+pass)$`);

/** Reads a reviewer's final answer, and never throws. Absolute paths under `root` are made relative to it. */
export function parseAnswer(answer: string, root?: string): Answer {
  if (answer.length > longestAnswer) return unreadable('its answer is over the limit of 1 MiB');
  const text = answer.replaceAll('\r\n', '\n').trim();
  if (text === '') return unreadable('the agent gave no answer');
  if (text.length < 500 && apiError.test(text)) return unreadable(flattenText(text, 300));
  const reports = findReports(text).map(({ json, isQuoted }) => ({ isQuoted, report: readReport(json, root) }));
  const findings = reports.flatMap(({ report }) => report?.findings ?? []);
  const resolved = reports.flatMap(({ report, isQuoted }) => (isQuoted ? [] : (report?.resolved ?? [])));
  if (findings.length === 0 && reports.some(({ report }) => !report))
    return unreadable('its answer is not the JSON that was asked for');
  if (findings.length > 0 || reports.some(({ isQuoted }) => !isQuoted)) {
    findings.sort((a, b) => severities.indexOf(b.severity) - severities.indexOf(a.severity));
    return {
      kind: 'read',
      findings: findings.slice(0, mostFindings),
      resolved: [...new Set(resolved)].slice(0, mostResolved),
    };
  }
  if (isPass(text)) return { kind: 'read', findings: [], resolved: [] };
  const finding = readFinding({ detail: text }, root);
  return finding ? { kind: 'read', findings: [finding], resolved: [] } : unreadable('its answer holds no words');
}

function unreadable(cause: string): Answer {
  return { kind: 'unreadable', cause };
}

/**
 * The pieces of an answer that set out to be our JSON: all of it, a code block, or its end. A block with prose on both
 * sides may quote the code under review, so it can add findings but cannot pass or resolve any.
 */
function findReports(text: string): { json: string; isQuoted: boolean }[] {
  if (/^(?:\{\s*["}]|\[\s*[{\]])/.test(text)) return [{ json: text, isQuoted: false }];
  // A JSON string holds no raw newline, so a fence at the start of a line is never inside one.
  const pieces = text.split(/^ {0,3}(?:`{3,}|~{3,})[\w-]* *$/m).map((piece) => piece.trim());
  return pieces.flatMap((piece, index) => {
    const start = piece.search(startOfReport);
    const isReport = piece.startsWith('{') && piece.includes('"findings"');
    if (start < 0 && !isReport) return [];
    const isAtEdge = (index === 1 && pieces[0] === '') || (index >= pieces.length - 2 && !pieces[index + 1]);
    return [{ json: isReport ? piece : piece.slice(start), isQuoted: !isAtEdge }];
  });
}

function readReport(json: string, root?: string): { findings: ReportedFinding[]; resolved: string[] } | undefined {
  const { findings: listed, resolved } = parseJsonObject(json) ?? {};
  if (!Array.isArray(listed)) return undefined;
  const findings = listed.flatMap((entry) => readFinding(entry, root) ?? []);
  // An empty list is no pass beside an error, or with findings under another or a repeated key.
  if (findings.length === 0 && (listed.length > 0 || /"(?:severity|title|error)"\s*:/.test(json))) return undefined;
  const ids = Array.isArray(resolved) ? resolved : [];
  return { findings, resolved: ids.filter((id) => typeof id === 'string' && /^[\w-]{1,40}$/.test(id)) };
}

function isPass(text: string): boolean {
  if (/^[#*_` ]{0,9}pass[*_`.! ]{0,9}$/i.test(text.slice(text.lastIndexOf('\n') + 1).trim())) return true;
  const words = text.toLowerCase().split(/[\s#*_`.,:;!()–—✅✓-]+/u);
  return text.length < 200 && stockPass.test(words.filter(Boolean).join(' '));
}
