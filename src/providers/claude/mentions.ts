/** Stops Claude from attaching the file behind each `@path` in a prompt, which it does without asking any hook. */
export const withoutMentions = { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' };
