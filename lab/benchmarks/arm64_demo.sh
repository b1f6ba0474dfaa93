#!/usr/bin/env bash
# Play the demo of the last commit on arm64 wheels and Bookworm's numpy, under qemu-user.
#
#     lab/benchmarks/arm64_demo.sh /tmp/arm64
#
# Needs Debian 12 with qemu-user-static. It changes nothing outside the folder. Timings mean nothing.
set -euo pipefail

folder=$(realpath -m "${1:?a scratch folder}")
root=$folder/root
mkdir -p "$folder"/{lists/partial,cache/archives/partial,source} "$root"
touch "$folder/status"

apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
    -o Dir::State::Lists="$folder/lists" -o Dir::State::Status="$folder/status" -o Dir::Cache="$folder/cache")
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends python3.11 libstdc++6
for package in "$folder"/cache/archives/*.deb; do dpkg -x "$package" "$root"; done

git -C "$(dirname "$0")/../.." archive HEAD | tar -x -C "$folder/source"
python3 -m pip --quiet wheel --no-deps --wheel-dir "$folder" "$folder/source"
python3 -m pip --quiet install --no-warn-conflicts --upgrade --target "$folder/site" --only-binary :all: --python-version 3.11 \
    --platform manylinux2014_aarch64 --platform manylinux_2_28_aarch64 numpy==1.24.2 "$folder"/dicecam-*.whl

cd "$folder/site"
python=(qemu-aarch64-static -L "$root" "$root/usr/bin/python3.11" -E -s)
"${python[@]}" -c 'import cv2, numpy, platform; print(platform.machine(), numpy.__version__, cv2.__version__)'
"${python[@]}" -c 'import av, pillow_heif; print(av.__version__, pillow_heif.libheif_version())'
"${python[@]}" -m dicecam demo --seed 1 --json | tee "$folder/events.json"
tail -n 1 "$folder/events.json" | grep -q '"winners": \["'
echo "The demo played to a winner."
