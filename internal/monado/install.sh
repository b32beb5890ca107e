#!/bin/sh
# Builds the folder in which the tests run Monado, a simulated headset: a small Debian 13, since Debian 12 has no
# Monado. Needs root and debootstrap, and takes 820 MB. Does nothing if the folder is already complete.
set -eu

root="${XDG_CACHE_HOME:-$HOME/.cache}/handeye/monado"
packages="monado-service libopenxr1-monado libopenxr-loader1 openxr-layer-corevalidation
  mesa-vulkan-drivers libgl1-mesa-dri libglx-mesa0 libgl1 xvfb iproute2
  libxcursor1 libxrandr2 libxinerama1 libxi6 libxxf86vm1 libasound2t64"

mkdir -p "$(dirname "$root")"
exec 9>"$root.lock"
flock 9
if [ "$(cat "$root/complete" 2>/dev/null)" = "$packages" ]; then
  exit 0
fi

# shellcheck disable=SC2016 # apt expands $(REPO_URI)
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | head -n 1)
if [ -z "$mirror" ]; then
  echo "apt knows of no Debian mirror: run apt-get update, on Debian" >&2
  exit 1
fi

rm -rf --one-file-system "$root"
# A mount namespace of its own takes debootstrap's mounts away with it, even if it is interrupted.
unshare --mount debootstrap --variant=minbase trixie "$root" "$mirror"
# shellcheck disable=SC2086 # one word a package
DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y --no-install-recommends $packages
chroot "$root" apt-get clean
echo "$packages" >"$root/complete"
