export const verdictRequest =
  'If you have nothing to report, answer with the single word PASS and nothing else. Any other answer is passed on as a finding.';

export function listFilesAsText(files: readonly string[]): string {
  return files.map((file) => (/[\s"\p{Cc}]/u.test(file) ? JSON.stringify(file) : file)).join(' ');
}
