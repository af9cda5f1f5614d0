// Prints agent.json for the ACP registry. usage: registry-entry.mjs VERSION BASE_URL
const [version, baseURL] = process.argv.slice(2);

const binary = {};
for (const system of ['darwin', 'linux', 'windows']) {
  const [format, cmd] = system === 'windows' ? ['zip', 'hermes-acp.exe'] : ['tar.gz', './hermes-acp'];
  for (const [processor, goarch] of Object.entries({ aarch64: 'arm64', x86_64: 'amd64' })) {
    binary[`${system}-${processor}`] = { archive: `${baseURL}/hermes-acp_${version}_${system}_${goarch}.${format}`, cmd };
  }
}

const entry = {
  id: 'hermes-acp',
  name: 'Hermes (Go)',
  version,
  description: 'An independent Go implementation of Hermes Agent. See whatever it changed, and take it back.',
  authors: ['The hermes-acp authors'],
  license: 'MIT',
  distribution: { binary },
};
console.log(JSON.stringify(entry, null, 2));
