// Bundles the extension and its panel into dist/.
import { copyFile, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');
const common = { absWorkingDir: root, bundle: true, minify: true, metafile: true, outdir: dist, logLevel: 'warning' };
const node = { ...common, platform: 'node', target: 'node22', keepNames: true };

await rm(dist, { recursive: true, force: true });
const results = await Promise.all([
  // The SDK gets a file of its own, so that activation does not even parse it.
  build({
    ...node,
    entryPoints: ['src/extension.ts'],
    external: ['vscode', './connection.js'],
    supported: { 'dynamic-import': false },
  }),
  build({ ...node, entryPoints: ['src/server/connection.ts'] }),
  build({ ...common, entryPoints: { panel: 'src/webview/main.tsx' }, target: 'es2023', loader: { '.ttf': 'file' } }),
]);
await copyFile(join(root, '../../LICENSE'), join(dist, 'LICENSE.txt'));
await writeFile(join(dist, 'THIRD-PARTY.txt'), await licences(results));

/** Gathers the licences of the packages that went into the bundles. */
async function licences(built) {
  const inputs = built.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const texts = [];
  for (const folder of [...folders].sort()) {
    for (const name of (await readdir(join(root, folder))).filter((file) => /^licen[cs]e/i.test(file))) {
      texts.push(`${folder.replace(/.*node_modules\//, '')}\n\n${await readFile(join(root, folder, name), 'utf8')}`);
    }
  }
  return texts.join(`\n${'-'.repeat(80)}\n`);
}
