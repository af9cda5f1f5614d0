package approval

import "hermes-acp/agentcore/config"

// PrivatePaths returns the files and folders that a checkpoint's scan must
// not open: every Hermes home, and the places for credentials.
func PrivatePaths(home config.Home) (paths []string) {
	for _, p := range protectedPlaces(home) {
		if p.protection == credential || p.protection == hermesFile || p.protection == hermesSecret {
			paths = append(paths, p.path)
		}
	}
	return paths
}
