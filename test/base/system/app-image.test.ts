import { execFileSync } from 'node:child_process';
import { dirname, relative } from 'node:path';
import { expect, test } from 'vitest';
import { APPIMAGE_STARTER } from '../../../core/agents/adapter/launcher-scripts.ts';
import { withoutAppImagePaths } from '../../../core/base/system/app-image.ts';
import { sandbox } from '../../support/sandbox.ts';

const MARKS = { APPIMAGE: '/opt/Mio.AppImage', APPDIR: '/mnt/mio' };
const INSIDE = {
  ...MARKS,
  PATH: '/mnt/mio:/mnt/mio/usr/sbin:/mnt/mio-tools:/usr/bin',
  LD_LIBRARY_PATH: '/mnt/mio/usr/lib:',
  XDG_DATA_DIRS: '/mnt/mio/usr/share/:/usr/share/',
  GSETTINGS_SCHEMA_DIR: '/mnt/mio/usr/share/glib-2.0/schemas:',
};
const OUTSIDE = { ...MARKS, PATH: '/mnt/mio-tools:/usr/bin', XDG_DATA_DIRS: '/usr/share/' };

test("an AppImage's own folders are kept from commands", () => {
  expect(withoutAppImagePaths(INSIDE)).toEqual(OUTSIDE);
});

test('an APPDIR that no AppImage set changes nothing', () => {
  const env = { APPDIR: '/app', PATH: '/app/bin:/usr/bin' };
  expect(withoutAppImagePaths(env)).toEqual(env);
});

test.runIf(process.platform === 'linux')("the launcher's starter takes out the same folders", () => {
  const box = sandbox();
  const script = relative(dirname(process.execPath), box.write('env.cjs', 'console.log(JSON.stringify(process.env))'));
  const words = [box.write('appimage.cjs', APPIMAGE_STARTER), script, '--no-sandbox'];
  expect(JSON.parse(execFileSync(process.execPath, words, { env: INSIDE }))).toEqual(OUTSIDE);
});
