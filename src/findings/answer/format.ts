// What a reviewer is asked to answer.
import type { JsonSchema } from '../../providers/contracts/dispatch.ts';
import { type Severity, severities } from './severity.ts';

/** One defect, as a reviewer reports it. */
export interface ReportedFinding {
  severity: Severity;
  /** One line, with no control characters. */
  title: string;
  /** From the root of the worktree, and never outside it. The reviewer may have made it up. */
  file?: string;
  line?: number;
  /** It may be empty. */
  detail: string;
}

/** For an agent's own structured output. */
export const answerSchema: JsonSchema = {
  type: 'object',
  required: ['findings', 'resolved'],
  properties: {
    findings: {
      type: 'array',
      items: {
        type: 'object',
        required: ['severity', 'title', 'detail'],
        properties: {
          severity: { type: 'string', enum: severities },
          title: { type: 'string' },
          file: { type: 'string' },
          line: { type: 'integer' },
          detail: { type: 'string' },
        },
      },
    },
    resolved: { type: 'array', items: { type: 'string' } },
  },
};

/** The last paragraph of a review's prompt. */
export const answerFormat = `Answer with one JSON object of this shape and nothing else, through your tool for structured output if you have one:
{"findings": [{"severity": "high", "title": "One line", "file": "src/a.ts", "line": 3, "detail": "What goes wrong, and when"}], "resolved": []}
- "findings" lists the defects that this change brings in, and is empty if there are none. Leave out praise, summaries and findings that you were given.
- "severity" is "critical" for a security hole or lost data, "high" for wrong behaviour that must be fixed before a push, "medium" for a defect in a rare case, and "low" for anything less.
- "file" is the path as the diff gives it, and "line" is in the new version. Both are optional.
- "resolved" lists the ids of the open findings that you were given, if any, that are now fixed.`;
