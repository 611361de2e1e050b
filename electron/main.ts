import { app, dialog } from 'electron';
import { privateFolder } from '../core/base/system/home.ts';
import { openLog } from '../core/base/system/log.ts';
import { currentMachine } from '../core/base/system/machine.ts';
import { reasonOf } from '../core/contract/errors.ts';
import { word } from '../core/contract/message.ts';
import { startApp } from './app.ts';
import { APP_ID } from './app-id.ts';
import { homeFromArguments } from './login-item.ts';
import { offerMoveToApplications } from './move-app.ts';
import { registerAppScheme } from './session.ts';
import { wordsFor } from './words.ts';

// Before the machine is read, and inherited by the runtime.
Object.assign(process.env, homeFromArguments(process.argv));
// In a package only this file lies inside the archive.
const machine = currentMachine(__dirname.replace(/app\.asar(?=[\\/]dist)/, 'app.asar.unpacked'));
const log = openLog(machine, 'app');

async function main(): Promise<void> {
  // The single-instance lock lives in this folder, so there is one app for each MIO_HOME.
  app.setPath('userData', privateFolder(machine, 'app'));
  if (!app.requestSingleInstanceLock()) return app.exit(0);
  if (machine.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : machine.executable);
  registerAppScheme();
  await app.whenReady();
  if (offerMoveToApplications(machine, app, dialog, wordsFor('system', app.getLocale()))) return;
  startApp(machine, log);
}

process.on('uncaughtException', (error) => log.error('Uncaught failure', error));
main().catch((error) => {
  log.error('The app did not start', error);
  const words = wordsFor('system', app.getLocale());
  dialog.showErrorBox(words.didNotStart, word(reasonOf(error), words.messages));
  app.exit(1);
});
