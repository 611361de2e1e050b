/** Takes the focus for a page that has just opened, unless the user has put it somewhere on the page. */
export function offerFocus(element: HTMLElement | null): void {
  const { activeElement, body } = document;
  if (activeElement === body || activeElement?.closest('.sidebar')) element?.focus({ preventScroll: true });
}

export function focusList(): void {
  document.querySelector<HTMLElement>('.list')?.focus();
}

/** For when the control that had the focus may have gone. It waits for a closing dialog to give the focus back. */
export function recoverFocus(): void {
  requestAnimationFrame(() => setTimeout(() => document.activeElement === document.body && focusList()));
}
