export interface Run {
  project: string;
  samples: number;
}

export interface Figure {
  title: string;
  unit: string;
  value: number;
  /** Measured in the same run, by name. */
  references: Record<string, number>;
  /** A multiple of the reference `of`, or else a figure in `unit`. */
  /** Absent for a figure that is only reported. */
  target?: { most: number; of?: string };
  /** The first time, before anything was loaded or cached. */
  first?: number;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

const format = (value: number) => value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 });

function toRow({ title, unit, value, references, target, first }: Figure): string[] {
  const { most = Number.NaN, of } = target ?? {};
  // NaN if the reference was skipped.
  const score = of ? value / references[of] : value;
  return [
    title,
    `${format(value)} ${unit}`,
    first === undefined ? '' : format(first),
    Object.entries(references)
      .map(([name, figure]) => `${name} ${format(figure)}`)
      .join(', '),
    of && !Number.isNaN(score) ? score.toFixed(2) : '',
    !target ? '' : of ? `${most} × ${of}` : format(most),
    !target ? '' : Number.isNaN(score) ? 'unknown' : score <= most ? 'yes' : 'no',
  ];
}

/** As Markdown, ready for the docs. */
export function printTable(figures: Figure[]): void {
  const head = ['Row', 'Sluice', 'First', 'References', 'Ratio', 'Target', 'Met'];
  const body = figures.map(toRow);
  const widths = head.map((title, column) =>
    Math.max(title.length, ...body.map((row) => row[column].length)),
  );
  for (const row of [head, widths.map((width) => '-'.repeat(width)), ...body]) {
    console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
  }
}
