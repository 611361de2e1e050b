/** The lists of stopwords-iso that Mio uses. The build leaves out the others. */
export const LANGUAGE_CODES = [
  'cs',
  'da',
  'de',
  'es',
  'fi',
  'fr',
  'id',
  'it',
  'nl',
  'no',
  'pl',
  'pt',
  'ru',
  'sv',
  'tr',
  'vi',
] as const;
