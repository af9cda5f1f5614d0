// Builds hermes-acp-TARGET.vsix with the binary inside. usage: package.mjs [all | TARGET...]
// A release sets HERMES_VERSION, and HERMES_BINARIES to a folder with NOTICES.txt and GOOS_GOARCH/hermes-acp.
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = join(import.meta.dirname, '..');
const { HERMES_BINARIES: built, HERMES_VERSION: version } = process.env;
const systems = { linux: 'linux', darwin: 'darwin', win32: 'windows' };
const processors = { x64: 'amd64', arm64: 'arm64' };
const known = Object.keys(systems).flatMap((system) => Object.keys(processors).map((cpu) => `${system}-${cpu}`));

const asked = process.argv.length > 2 ? process.argv.slice(2) : [`${process.platform}-${process.arch}`];
const targets = asked.includes('all') ? known : asked;
const unknown = targets.find((target) => !known.includes(target));
if (unknown) {
  console.error(`There is no target "${unknown}". Choose from: all, ${known.join(', ')}.`);
  process.exit(2);
}

await import('./build.mjs');
for (const target of targets) {
  placeBinary(...target.split('-'));
  await createVSIX({
    cwd: root,
    target,
    packagePath: join(root, `hermes-acp-${target}.vsix`),
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
    ...(version && { version, updatePackageJson: false, gitTagVersion: false }),
  });
}

function placeBinary(system, cpu) {
  const [GOOS, GOARCH] = [systems[system], processors[cpu]];
  const name = system === 'win32' ? 'hermes-acp.exe' : 'hermes-acp';
  const bin = join(root, 'bin');
  rmSync(bin, { recursive: true, force: true });
  if (built) {
    cpSync(join(built, `${GOOS}_${GOARCH}`, name), join(bin, name));
    cpSync(join(built, 'NOTICES.txt'), join(bin, 'NOTICES.txt'));
    return;
  }
  execFileSync('go', ['build', '-ldflags=-s -w', '-trimpath', '-o', join(bin, name), './cmd/hermes-acp'], {
    cwd: join(root, '../..'),
    env: { ...process.env, CGO_ENABLED: '0', GOOS, GOARCH },
    stdio: 'inherit',
  });
}
