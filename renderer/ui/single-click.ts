const DOUBLE_CLICK_MS = 500;
const ACTS = 'button, a, [role=menuitem], [role=option]';

/**
 * The second half of a double click would hit whatever the first has moved under the pointer: the next row's button,
 * or the page behind a dialog. So after each click a few pixels are covered, and it lands there instead.
 */
export function absorbDoubleClicks(): void {
  const cover = document.createElement('div');
  cover.className = 'click-cover';
  // React Aria would take a press on it for one outside a menu or a dialog.
  cover.dataset.reactAriaTopLayer = 'true';
  cover.addEventListener('mousedown', (event) => event.preventDefault());
  cover.addEventListener('pointerleave', () => cover.remove());
  cover.addEventListener('wheel', () => cover.remove(), { passive: true });
  let timer: number | undefined;

  function coverClick({ target, detail, clientX, clientY }: MouseEvent): void {
    // A click that a key or a screen reader makes has no count.
    if (detail === 0 || !(target instanceof Element && target.closest(ACTS))) return;
    cover.style.translate = `${clientX}px ${clientY}px`;
    document.body.append(cover);
    clearTimeout(timer);
    timer = setTimeout(() => cover.remove(), DOUBLE_CLICK_MS);
  }

  addEventListener('click', coverClick, true);
}
