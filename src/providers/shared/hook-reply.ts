import type { Verdict } from '../../protocol/verdict.ts';

/**
 * The reply shape that goes with hook-payload.ts. Absent fields are left out and never null, and nothing extra is
 * added, because providers drop a whole reply, its deny included, over either.
 */
export function encodeHookReply(verdict: Verdict, native: string, extra: Record<string, unknown> = {}): string {
  const { decision, reason, context, input, message } = verdict;
  const reply: Record<string, unknown> = { systemMessage: message };
  const specific: Record<string, unknown> = { additionalContext: context, ...extra };
  if (native === 'PreToolUse') {
    specific.permissionDecision ??= decision;
    Object.assign(specific, { permissionDecisionReason: decision && reason, updatedInput: input });
  } else if (native === 'PermissionRequest') {
    // To ask is what the provider is about to do anyway.
    if (decision === 'allow') specific.decision = { behavior: 'allow' };
    if (decision === 'deny') specific.decision = { behavior: 'deny', message: reason };
  } else if (decision === 'deny') Object.assign(reply, { decision: 'block', reason });
  if (Object.values(specific).some((value) => value !== undefined)) {
    reply.hookSpecificOutput = { hookEventName: native, ...specific };
  }
  return JSON.stringify(reply);
}
