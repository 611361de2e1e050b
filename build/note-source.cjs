// npm tells a package where it came from only while installing it. "mio upgrade" goes back there.
const { existsSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const dist = join(__dirname, '..', 'dist');
const source = process.env.npm_package_resolved;
if (source && source !== 'null' && existsSync(dist)) writeFileSync(join(dist, 'source.txt'), source);
