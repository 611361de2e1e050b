// ONNX Runtime's native part, which runs the model. At 20 to 40 MB for each system, a build takes only its own.
// Run as a program, as packing does, this adds the others to dist/onnx.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

const root = join(import.meta.dirname, '..');
const builds = join(root, 'node_modules/onnxruntime-node/bin/napi-v6');

/** Windows loads these only for a graphics card. */
const FOR_GRAPHICS = /^(DirectML|dxcompiler|dxil)\.dll$/;

export function copyEngine(platform: string, arch: string): void {
  const [from, to] = [join(builds, platform, arch), join(root, 'dist/onnx', `${platform}-${arch}`)];
  if (!existsSync(from)) return;
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from).filter((name) => !FOR_GRAPHICS.test(name))) {
    const [source, copy] = [join(from, name), join(to, name)];
    if (statSync(copy, { throwIfNoEntry: false })?.size === statSync(source).size) continue;
    // A running process may have the old file mapped.
    copyFileSync(source, `${copy}.new`);
    renameSync(`${copy}.new`, copy);
  }
}

export function copyAllEngines(): void {
  for (const platform of readdirSync(builds)) {
    for (const arch of readdirSync(join(builds, platform))) copyEngine(platform, arch);
  }
}

/** Points the bundled library at that copy. */
export const engineBinding: Plugin = {
  name: 'engine-binding',
  setup(build) {
    build.onLoad({ filter: /onnxruntime-node[\\/]dist[\\/]binding\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /require\(`\.\.\/bin\/.*`\)/,
        "require(require('node:path').join(__dirname, '../onnx', process.platform + '-' + process.arch, 'onnxruntime_binding.node'))",
      ),
    }));
  },
};

if (import.meta.main) copyAllEngines();
