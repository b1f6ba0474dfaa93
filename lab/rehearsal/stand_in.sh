#!/usr/bin/env bash
# Write FOLDER/base.img: a Debian with the partitions of Raspberry Pi OS Lite, and with what stands in the way of a
# first boot there. It is for x86-64, and its kernel and initramfs are written beside it, for qemu.
# With "arm64" after the folder it has no kernel, and serves only to try make_image.sh.
set -euo pipefail
umask 022

folder=$(realpath "${1:?a folder}") architecture=${2:-amd64}
debian=$folder/debian root=$folder/stand-in
readonly DISK_ID=d1ceca11
readonly PACKAGES=(ca-certificates openssh-server python3 systemd-sysv)
readonly PACKAGES_TO_BOOT=(
    # Raspberry Pi OS Lite has these too, or their like.
    avahi-daemon dbus dosfstools e2fsprogs iproute2 kmod linux-image-amd64 network-manager rfkill tzdata udev
    wireless-regdb wpasupplicant
    # The installer would fetch these at each build.
    acl dnsmasq-base espeak-ng git iw python3-numpy python3-pil python3-venv
    # The rehearsal itself needs these.
    busybox-static qemu-guest-agent
)

download() {
    local packages=("${PACKAGES[@]}")
    if [[ $architecture == amd64 ]]; then packages+=("${PACKAGES_TO_BOOT[@]}"); fi
    rm -rf "$debian.partial"
    INITRD=No mmdebstrap --quiet --variant=apt --architectures="$architecture" --include="${packages[*]}" \
        --dpkgopt='path-exclude=/usr/share/'{doc,man,locale}'/*' trixie "$debian.partial"
    mv "$debian.partial" "$debian"
}

# Debian's own initramfs spends a long time looking for hardware. This one mounts the one disk that there is.
make_initramfs() {
    local version module tree=$folder/initramfs
    version=$(ls "$root/usr/lib/modules")
    cp "$root/boot/vmlinuz-$version" "$folder/kernel"
    rm -rf "$tree" && mkdir -p "$tree"/{dev,root}
    cp "$root/usr/bin/busybox" "$tree"
    echo '#!/busybox sh' >"$tree/init"
    for module in $(chroot "$root" modprobe --all --show-depends --set-version "$version" virtio_pci virtio_blk ext4 |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
        xz --decompress --stdout "$root$module" >"$tree/$(basename "$module" .xz)"
        echo "/busybox insmod /$(basename "$module" .xz)" >>"$tree/init"
    done
    cat >>"$tree/init" <<EOF
/busybox mount -t devtmpfs dev /dev
/busybox mount -t ext4 -o ro /dev/vda2 /root
exec /busybox switch_root /root /sbin/init
EOF
    chmod +x "$tree/init"
    (cd "$tree" && find . | ./busybox cpio -o -H newc) >"$folder/initramfs.cpio" 2>/dev/null
    rm -rf "$tree"
}

# The facts are from pi-gen, raspberrypi-sys-mods and userconf-pi.
imitate_raspberry_pi_os() {
    local units=$root/etc/systemd/system
    mkdir -p "$root"/{boot/firmware,etc/modprobe.d,var/lib/NetworkManager}
    cat >"$root/etc/fstab" <<EOF
PARTUUID=$DISK_ID-01 /boot/firmware vfat defaults 0 2
PARTUUID=$DISK_ID-02 / ext4 defaults,noatime 0 1
EOF
    echo raspberrypi >"$root/etc/hostname"
    printf '127.0.0.1\tlocalhost\n127.0.1.1\traspberrypi\n' >"$root/etc/hosts"
    : >"$root/etc/resolv.conf"
    echo uninitialized >"$root/etc/machine-id"
    rm -f "$root"/etc/ssh/ssh_host_* "$root/var/lib/dbus/machine-id"
    chroot "$root" useradd --create-home pi

    echo 'options rfkill default_state=0' >"$root/etc/modprobe.d/rfkill_default.conf"
    printf '[main]\nWirelessEnabled=false\n' >"$root/var/lib/NetworkManager/NetworkManager.state"

    # The first waits for a user's name for ever. The second leaves a mark where the real one grows the root.
    printf '[Service]\nType=oneshot\nExecStart=sleep infinity\n' >"$units/userconfig.service"
    printf '[Unit]\nConditionFirstBoot=yes\n[Service]\nType=oneshot\nExecStart=touch /var/lib/grown\n' >"$units/rpi-resize.service"
    ln -s ../userconfig.service ../rpi-resize.service "$units/multi-user.target.wants/"
}

write_disk() {
    local disk=$folder/base.partial
    rm -f "$disk" && truncate --size 1800M "$disk"
    printf 'label-id: 0x%s\nstart=8MiB,size=512MiB,type=c\nstart=520MiB,type=83\n' $DISK_ID | sfdisk --quiet "$disk"
    mkfs.vfat -F 32 -s 4 -n bootfs --offset $((8 * 2048)) "$disk" $((512 * 1024)) >/dev/null 2>&1
    echo "root=PARTUUID=$DISK_ID-02 rootfstype=ext4 fsck.repair=yes rootwait resize" | mcopy -i "$disk@@8M" - ::cmdline.txt
    mke2fs -q -F -t ext4 -L rootfs -d "$root" -E offset=$((520 << 20)) "$disk" 1280M
    mv "$disk" "$folder/base.img"
}

[[ -d $debian ]] || download
rm -rf "$root" && cp -a "$debian" "$root"
if [[ $architecture == amd64 ]]; then make_initramfs; fi
imitate_raspberry_pi_os
write_disk
rm -rf "$root"
