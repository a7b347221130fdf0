/** Server-sent events, each named after its `type`. */
export function formatNamedEvents(events: { type: string; [key: string]: unknown }[]) {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}

/** The texts of the user's messages, where a message's content is a string or a list of parts. */
export function readUserTexts(messages): string[] {
  return messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => (typeof content === 'string' ? content : content.flatMap(({ text }) => text ?? [])));
}
