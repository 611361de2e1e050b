import { obtainElectron } from '../../build/electron-runtime.ts';
import { findProgram } from './requires.ts';

/** Runs once before the desktop suites. Without a display to run it on, Electron is not worth its download. */
export function setup() {
  if (findProgram('Xvfb')) obtainElectron();
}
