// xterm.js styles itself with style elements and attributes, which the page's policy refuses. Styles that are set
// through the CSSOM are allowed, so it gets a document whose elements do that.

function adoptedStyle(sheets: CSSStyleSheet[]): HTMLElement {
  const sheet = new CSSStyleSheet();
  sheets.push(sheet);
  document.adoptedStyleSheets.push(sheet);
  return Object.defineProperty(document.createElement('template'), 'textContent', {
    set: (rules: string) => sheet.replaceSync(rules),
  });
}

function setAttribute(this: HTMLElement, name: string, value: string): void {
  if (name === 'style') this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
}

export function terminalDocument(): { documentOverride: Document; dispose(): void } {
  const sheets: CSSStyleSheet[] = [];
  const createElement = (tag: string) =>
    tag === 'style' ? adoptedStyle(sheets) : Object.assign(document.createElement(tag), { setAttribute });
  const documentOverride = new Proxy(document, {
    get(target, name) {
      const value = Reflect.get(target, name);
      return name === 'createElement' ? createElement : typeof value === 'function' ? value.bind(target) : value;
    },
  });
  return {
    documentOverride,
    dispose() {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
    },
  };
}
