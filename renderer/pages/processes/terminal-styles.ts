// xterm.js styles itself with style elements and attributes, which the page's policy refuses. Styles that are set
// through the CSSOM are allowed, so while a terminal is open, new elements do that. xterm.js's own `documentOverride`
// would be the place for this, but its rows and its scrollbar ignore it.

function adoptedStyle(placeholder: HTMLElement, sheets: CSSStyleSheet[]): HTMLElement {
  const sheet = new CSSStyleSheet();
  sheets.push(sheet);
  document.adoptedStyleSheets.push(sheet);
  return Object.defineProperty(placeholder, 'textContent', { set: (rules: string) => sheet.replaceSync(rules) });
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

/** Returns how to undo it. */
export function allowTerminalStyles(): () => void {
  const sheets: CSSStyleSheet[] = [];
  const create = document.createElement.bind(document);
  function createElement(tag: string, options?: ElementCreationOptions): HTMLElement {
    if (tag === 'style') return adoptedStyle(create('template'), sheets);
    return tag === 'span' ? Object.assign(create(tag, options), { setAttribute }) : create(tag, options);
  }
  Object.assign(document, { createElement });
  return () => {
    Reflect.deleteProperty(document, 'createElement');
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  };
}
