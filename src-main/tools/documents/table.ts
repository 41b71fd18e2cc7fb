// Markdown tables, the one form in which rows are shown.

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\r\n?|\n/g, '<br>')).join(' | ')} |`;
}

export const tableRule = (columns: number): string => `|${'---|'.repeat(columns)}`;
