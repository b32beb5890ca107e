#!/bin/sh
# Builds the folder in which the tests run Monado, a simulated headset: a small Debian 13, since Debian 12 has no
# Monado. Needs root and debootstrap, and takes 820 MB. Does nothing if the folder is already complete.
set -eu

packages="monado-service libopenxr1-monado libopenxr-loader1 openxr-layer-corevalidation
  mesa-vulkan-drivers libgl1-mesa-dri libglx-mesa0 libgl1 xvfb iproute2
  libxcursor1 libxrandr2 libxinerama1 libxi6 libxxf86vm1 libasound2t64"

# shellcheck disable=SC2086 # one word a package
exec "$(dirname "$0")/../../.ci/debian-root" monado trixie $packages >/dev/null
