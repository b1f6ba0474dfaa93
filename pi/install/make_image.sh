#!/usr/bin/env bash
# Turn Raspberry Pi OS Lite into a dicecam card, by running the installer of the last commit inside it.
set -euo pipefail
umask 022
export PATH=$PATH:/usr/sbin:/sbin MTOOLS_SKIP_CHECK=1

readonly ROOM=1536M # The root partition grows by this, for the packages and the program.
readonly NAME=dicecam
readonly TOOLS=(chroot e2fsck fstrim git losetup mcopy partx python3 resize2fs sfdisk unshare xz)
CLONE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
readonly CLONE

usage() {
    cat <<EOF
Usage: sudo $0 [OPTION]... BASE OUT

BASE is Raspberry Pi OS Lite (64-bit) as it was downloaded, an .img.xz or an .img.
OUT ends in .img.xz, or in .img to leave it unpacked. A manifest for Raspberry Pi Imager is written beside it.

  --source URL  The https git address that updates come from. The default is this clone's origin.
  --url URL     Where OUT will be published, for the manifest. The default is the file itself.
  --force       Take a base that is another Debian with the same two partitions.
EOF
}

fail() {
    echo "dicecam: $1" >&2
    exit "${2:-1}"
}

# Prints the first byte of a partition, and its length.
extent_of() {
    local start sectors
    read -r start sectors < <(partx --noheadings --output START,SECTORS --nr "$1" "$draft")
    echo $((start * 512)) $((sectors * 512))
}

unpack_and_grow() {
    echo "==> Unpacking $base"
    if [[ $base == *.xz ]]; then
        xz --decompress --stdout "$base" >"$draft" || fail "$base is damaged. Download it again."
    else
        cp --sparse=always "$base" "$draft"
    fi
    [[ $(partx --noheadings --output TYPE "$draft" 2>/dev/null | xargs) == "0xc 0x83" ]] ||
        fail "$base does not have a boot and a root partition. Give Raspberry Pi OS Lite (64-bit)."
    # The disk's id stays, as cmdline.txt and fstab name the partitions by it.
    truncate --size +$ROOM "$draft"
    echo ,+ | sfdisk --quiet --no-reread --no-tell-kernel -N 2 "$draft"
    read -r boot_start _ < <(extent_of 1)
    local start length
    read -r start length < <(extent_of 2)
    loop=$(losetup --find --show --offset "$start" --sizelimit "$length" "$draft")
    e2fsck -f -p "$loop" >/dev/null || (($? == 1)) # 1 means that it mended something.
    resize2fs "$loop" 2>&1 | tail -n 2
}

# The boot partition is copied out and back with mtools, as not every build machine's kernel has FAT.
mount_root() {
    mkdir "$root" "$work/boot"
    mount "$loop" "$root"
    [[ -d $root/boot/firmware ]] || fail "$base is too old. Give Raspberry Pi OS Lite Bookworm or Trixie."
    chroot "$root" true 2>/dev/null ||
        fail "This computer can't run the image's programs. Run: sudo apt install qemu-user-static"
    mcopy -s -m -i "$draft@@$boot_start" ::/ "$work/boot"
    mount --bind "$work/boot" "$root/boot/firmware"
    mount --rbind /dev "$root/dev"
    mount -t proc proc "$root/proc"
    # On arm64, onnxruntime counts the processors here, and aborts if it can't.
    mount -t sysfs -o ro sysfs "$root/sys"
    mount -t tmpfs tmpfs "$root/run"
    mount -t tmpfs tmpfs "$root/tmp"
}

# A base that has been booted or set up would hand its owner's secrets to everyone who gets the image.
refuse_secrets() {
    local found
    found=$(
        cd "$root"
        grep -E '^[^:]*:!*\$' etc/shadow | sed 's/:.*/'\''s password/'
        find etc/NetworkManager/system-connections etc/ssh etc/netplan root home var/lib/dicecam -type f -size +0 \
            \( -name '*.nmconnection' -o -name '90-NM-*' -o -name 'ssh_host_*' -o -name authorized_keys -o -name 'id_*' \
            -o -name games.db -o -name paired-devices.json \) 2>/dev/null
        grep -lE '^[0-9a-f]{32}$' etc/machine-id
    ) || true
    [[ -z $found ]] || fail "The image would hold: ${found//$'\n'/, }. Start from the base as it was downloaded."
}

inside() {
    chroot "$root" env -i PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "${reaching_out[@]}" "$@"
}

# For the length of the install, the image reaches the internet as this computer does, and starts no daemon.
install_dicecam() {
    local name machine_id initramfs=$root/etc/initramfs-tools/update-initramfs.conf
    git clone --quiet --depth 1 "file://$CLONE" "$root/tmp/dicecam"
    git -C "$root/tmp/dicecam" config remote.origin.url "$source"
    for name in http_proxy https_proxy no_proxy PIP_INDEX_URL; do
        if [[ -n ${!name-} ]]; then reaching_out+=("$name=${!name}"); fi
    done
    if [[ -n ${PIP_CERT-} ]]; then cp "$PIP_CERT" "$root/tmp/pip.crt" && reaching_out+=(PIP_CERT=/tmp/pip.crt); fi
    mv "$root/etc/resolv.conf" "$work/resolv.conf"
    cp /etc/resolv.conf "$root/etc/resolv.conf"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    machine_id=$(cat "$root/etc/machine-id")
    # An initramfs that was built here would have this computer's drivers in place of the Pi's.
    if [[ -f $initramfs ]]; then sed -i.base 's/^update_initramfs=.*/update_initramfs=no/' "$initramfs"; fi

    inside /tmp/dicecam/pi/install/install.sh "${installer_options[@]}"

    inside apt-get clean
    rm "$root/usr/sbin/policy-rc.d"
    if [[ -f $initramfs.base ]]; then mv "$initramfs.base" "$initramfs"; fi
    mv "$work/resolv.conf" "$root/etc/resolv.conf"
    # Trixie grows the root to fill the card only at a boot that finds the word "uninitialized" here.
    printf %s "${machine_id:+$machine_id$'\n'}" >"$root/etc/machine-id"
    rm -f "$root/var/lib/dbus/machine-id"
    find "$root/var/log" -type f -exec truncate --size 0 {} +
}

make_headless() {
    echo "==> Making it start with no screen or keyboard"
    echo $NAME >"$root/etc/hostname"
    sed -i '/^127\.0\.1\.1/d' "$root/etc/hosts"
    printf '127.0.1.1\t%s\n' $NAME >>"$root/etc/hosts"

    # The first boot would wait for a user's name to be typed. A userconf.txt on the card still makes one.
    install -D -m 644 /dev/stdin "$root/etc/systemd/system/userconfig.service.d/dicecam.conf" <<EOF
[Unit]
ConditionPathExistsGlob=/boot/firmware/userconf*
EOF

    # The radio is off until a country is set. With none, the kernel keeps to what every country allows.
    install -D -m 644 /dev/stdin "$root/var/lib/NetworkManager/NetworkManager.state" <<EOF
[main]
WirelessEnabled=true
EOF
    rm -f "$root"/var/lib/systemd/rfkill/*:wlan

    # SSH is off, and the presets of a first boot leave it so. Imager, or a file named ssh, still switches it on.
    rm -f "$root"/etc/systemd/system/*.wants/ssh.{service,socket} "$root"/boot/firmware/ssh{,.txt}
    printf 'disable ssh.%s\n' service socket |
        install -D -m 644 /dev/stdin "$root/etc/systemd/system-preset/10-dicecam.preset"
}

pack() {
    local init_format=systemd version
    if [[ -d $root/etc/cloud ]]; then init_format=cloudinit-rpi; fi
    [[ -n $(inside cat /opt/dicecam/current/source) ]] ||
        echo "This clone has no https or SSH origin, so the card will offer no updates. See --source."
    version=$(inside cat /opt/dicecam/current/version)
    mcopy -s -m -D o -i "$draft@@$boot_start" "$work"/boot/* ::/
    fstrim "$root" # Deleted files become zeros, which pack to nothing and tell nothing.
    release_root
    echo "==> Writing $out"
    if [[ $out == *.xz ]]; then
        xz --threads 0 --stdout "$draft" >"$work/packed"
        mv "$work/packed" "$out"
    else
        ln -f "$draft" "$out"
    fi
    python3 -I "$CLONE/pi/install/manifest.py" "$draft" "$out" "$version" "$init_format" "$url"
    chown "${SUDO_UID:-0}:${SUDO_GID:-0}" "$out" "${out%.img*}.rpi-imager-manifest"
}

release_root() {
    if mountpoint --quiet "$root"; then umount --recursive "$root"; fi
    if [[ -n $loop ]]; then losetup --detach "$loop" && loop=""; fi
}

clean_up() {
    release_root
    rm -rf --one-file-system "$work"
}

arguments=("$@") files=() installer_options=() reaching_out=() loop="" url=""
source=$(git -C "$CLONE" config remote.origin.url || true)
while (($#)); do
    case $1 in
    --source) source=${2?--source needs an address} && shift ;;
    --url) url=${2?--url needs an address} && shift ;;
    --force) installer_options+=(--force) ;;
    -h | --help) usage && exit ;;
    -*) fail "There is no option '$1'. See $0 --help" 2 ;;
    *) files+=("$1") ;;
    esac
    shift
done
((${#files[@]} == 2)) || fail "Name the base and the image to write, as in: make image BASE=raspios-lite.img.xz" 2
base=${files[0]} out=${files[1]}
[[ -f $base ]] || fail "There is no file '$base'. Download Raspberry Pi OS Lite (64-bit), and name it." 2
[[ $out == *.img || $out == *.img.xz ]] || fail "The image's name must end in .img.xz or .img." 2
[[ ! $base -ef $out ]] || fail "The image would replace its base. Give it another name." 2
((EUID == 0)) || fail "Making an image needs root. Run it with sudo."
hash "${TOOLS[@]}" 2>/dev/null || fail "A tool is missing. Run: sudo apt install e2fsprogs fdisk git mtools xz-utils"

# In namespaces of its own, no mount and no process outlasts this script, however it ends.
if (($$ != 1)); then exec unshare --mount --uts --pid --fork --kill-child --mount-proc "$0" "${arguments[@]}"; fi
hostname $NAME
mkdir -p "$(dirname "$out")"
work=$(mktemp -d "$(realpath "$(dirname "$out")")/.making-XXXXXX")
root=$work/root draft=$work/card.img
trap clean_up EXIT
trap 'exit 130' INT TERM

unpack_and_grow
mount_root
refuse_secrets
install_dicecam
make_headless
refuse_secrets
pack
echo "Done. Write $out to a card with Raspberry Pi Imager."
