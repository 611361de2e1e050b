/** As in 12,000. The first `toLocaleString` loads the locale's data for 8 ms, which most counts can do without. */
export const withCommas = (count: number): string =>
  Number.isInteger(count) && Math.abs(count) < 1000 ? `${count}` : count.toLocaleString('en');
