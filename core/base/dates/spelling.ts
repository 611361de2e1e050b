const NUMERALS = '一二三四五六七八九十';
const UNITS = {
  秒: 'seconds',
  分: 'minutes',
  小: 'hours',
  天: 'days',
  周: 'weeks',
  星: 'weeks',
  月: 'months',
  年: 'years',
};
const CHINESE_AGE = /^(\d+|[一二两三四五六七八九十半]) ?个?(秒钟?|分钟|小时|天|周|星期|月|年)[以之]?前$/;

function inEnglish(_: string, count: string, unit: string): string {
  const amount = { 两: 2, 半: 0.5 }[count] ?? (NUMERALS.indexOf(count) + 1 || count);
  return `${amount} ${UNITS[unit[0] as keyof typeof UNITS]} ago`;
}

/** Gives the forms of a typed date that the readers lack in one that they know. */
export function inPlainSpelling(typed: string): string {
  return typed
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/^(\d{4})(\d\d)(\d\d)(?:(T\d\d)(\d\d)(\d\d)?)?(?=Z?$)/, (_, year, month, day, hour, minute, second) =>
      [`${year}-${month}-${day}${hour ?? ''}`, minute, second].filter(Boolean).join(':'),
    )
    .replace(/^(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?!\d)/, (_, ...parts: (string | undefined)[]) =>
      parts
        .slice(0, 3)
        .flatMap((part) => part?.padStart(2, '0') ?? [])
        .join('-'),
    )
    .replace(/ (\d{4}) ([+-]\d{4})$/, ' $2 $1') // As git prints a date.
    .replace(CHINESE_AGE, inEnglish);
}
