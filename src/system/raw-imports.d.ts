/** A file's text. The build and Vitest understand the suffix, and plain Node does not. */
declare module '*?raw' {
  const text: string;
  export default text;
}
