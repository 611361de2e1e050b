import './ui/tokens.css';
import './ui/base.css';
import './ui/forced-colours.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { followPushes } from './app/pushes.ts';
import { absorbDoubleClicks } from './ui/single-click.ts';

const root = document.getElementById('root');
if (root) {
  followPushes();
  absorbDoubleClicks();
  createRoot(root).render(<App />);
}
