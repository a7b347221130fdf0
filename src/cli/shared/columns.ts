/** Pads each cell to the width of its column. `isNumber` picks the columns that line up on the right. */
export function alignColumns(rows: readonly string[][], isNumber = (_column: number): boolean => false): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, column) => cell[isNumber(column) ? 'padStart' : 'padEnd'](widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
