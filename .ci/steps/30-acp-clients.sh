# shellcheck shell=bash
# ACP clients that other people wrote: acpx and Zed.
conda code-server=4.114.0 zed=0.226.4
debian xvfb xdotool xkb-data mesa-vulkan-drivers libvulkan1 imagemagick fonts-dejavu-core
# code-server brings the Node 22 that acpx needs.
PATH=$TOOLS/code-server/bin:$PATH npm install --silent --no-fund --no-audit --prefix "$TOOLS/acpx" acpx@0.19.1
offline go test -count 1 -tags journey ./journeys -run 'Acpx|Zed'
