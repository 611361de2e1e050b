import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Resvg } from '@resvg/resvg-js';

const TEAL = '#0d8a7f';

/** Mio's mark on a grid of 32: an m of two arches. */
const mark = (colour: string, width: number) =>
  `<path d="M7.5 22v-7.25a4.25 4.25 0 0 1 8.5 0V22m0-7.25a4.25 4.25 0 0 1 8.5 0V22" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linecap="round"/>`;

/** States differ by shape, since macOS shows a template in one colour. */
const BADGES = {
  idle: undefined,
  working: { colour: '#34c759', shape: '<circle cx="25" cy="25" r="6"/>' },
  attention: { colour: '#ff9f0a', shape: '<path d="M24.5 18.5l6.5 12.5h-13z" stroke-linejoin="round"/>' },
  paused: { colour: '#9aa0a6', shape: '<path d="M20 19h4v12h-4zM27 19h4v12h-4z"/>' },
};

function traySvg(state: keyof typeof BADGES, isTemplate: boolean): string {
  const badge = BADGES[state];
  const body = isTemplate
    ? `<g transform="translate(-4.8 -5.5) scale(1.3)">${mark('#000', 3)}</g>`
    : `<rect x="1" y="1" width="30" height="30" rx="8" fill="${state === 'paused' ? '#6b7280' : TEAL}"/>${mark('#fff', 3.4)}`;
  const gap = badge ? `<g stroke="#000" stroke-width="5">${badge.shape}</g>` : '';
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32">
    <mask id="gap"><rect width="32" height="32" fill="#fff"/>${gap}</mask><g mask="url(#gap)">${body}</g>
    <g fill="${isTemplate ? '#000' : badge?.colour}">${badge?.shape ?? ''}</g></svg>`;
}

const APP_SVG = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-3 -3 38 38">
  <linearGradient id="fill" x2="0" y2="1"><stop stop-color="#17a99b"/><stop offset="1" stop-color="#0a7068"/></linearGradient>
  <rect width="32" height="32" rx="7.2" fill="url(#fill)"/><g transform="translate(0 -0.3)">${mark('#fff', 3)}</g></svg>`;

function png(svg: string, size: number): Buffer {
  return new Resvg(svg, { fitTo: { mode: 'width', value: size }, font: { loadSystemFonts: false } }).render().asPng();
}

/** An ICO file is a directory of images, which may be PNGs. */
function ico(svg: string, sizes: number[]): Buffer {
  const images = sizes.map((size) => ({ size, data: png(svg, size) }));
  const directory = Buffer.alloc(6 + 16 * images.length);
  directory.writeUInt16LE(1, 2);
  directory.writeUInt16LE(images.length, 4);
  let offset = directory.length;
  images.forEach(({ size, data }, index) => {
    const entry = directory.subarray(6 + 16 * index);
    entry.fill(size % 256, 0, 2);
    entry.writeUInt16LE(1, 4);
    entry.writeUInt16LE(32, 6);
    entry.writeUInt32LE(data.length, 8);
    entry.writeUInt32LE(offset, 12);
    offset += data.length;
  });
  return Buffer.concat([directory, ...images.map(({ data }) => data)]);
}

export function writeIcons(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const write = (name: string, data: Buffer) => writeFileSync(join(folder, name), data);
  write('app.png', png(APP_SVG, 512));
  write('app.ico', ico(APP_SVG, [16, 32, 48, 256]));
  for (const state of Object.keys(BADGES) as (keyof typeof BADGES)[]) {
    write(`${state}.png`, png(traySvg(state, false), 64));
    write(`${state}.ico`, ico(traySvg(state, false), [16, 20, 24, 32, 48]));
    write(`${state}Template.png`, png(traySvg(state, true), 16));
    write(`${state}Template@2x.png`, png(traySvg(state, true), 32));
  }
}
