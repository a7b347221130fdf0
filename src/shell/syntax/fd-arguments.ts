const execOption = /^(?:-[HIuLpas]*[xX]|--exec(?:-batch)?)$/;

/** Splits the arguments of `fd` into its own and the command that it runs, in which `{}` stands for each file. */
export function splitFdArguments(args: string[]): { own: string[]; command: string[] } {
  const start = args.findIndex((word) => execOption.test(word));
  if (start < 0) return { own: args, command: [] };
  const end = args.includes(';', start) ? args.indexOf(';', start) : args.length;
  const command = args.slice(start + 1, end);
  const namesFile = command.some((word) => /\{[/.]{0,2}\}/.test(word));
  return {
    own: [...args.slice(0, start + 1), ...args.slice(end + 1)],
    command: namesFile ? command : [...command, '{}'],
  };
}
