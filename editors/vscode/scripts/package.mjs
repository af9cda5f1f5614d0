// Builds hermes-acp-TARGET.vsix with the binary inside. usage: package.mjs [all | TARGET...]
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';

const root = join(import.meta.dirname, '..');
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
  const [system, cpu] = target.split('-');
  const binary = join(root, 'bin', system === 'win32' ? 'hermes-acp.exe' : 'hermes-acp');
  rmSync(join(root, 'bin'), { recursive: true, force: true });
  execFileSync('go', ['build', '-ldflags=-s -w', '-trimpath', '-o', binary, './cmd/hermes-acp'], {
    cwd: join(root, '../..'),
    env: { ...process.env, CGO_ENABLED: '0', GOOS: systems[system], GOARCH: processors[cpu] },
    stdio: 'inherit',
  });
  await createVSIX({
    cwd: root,
    target,
    packagePath: join(root, `hermes-acp-${target}.vsix`),
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}
