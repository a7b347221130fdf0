/** Without this, Claude attaches the file behind each `@path` in a prompt, and no hook is asked. */
export const withoutMentions = { CLAUDE_CODE_DISABLE_ATTACHMENTS: '1' };
