#!/usr/bin/env bash
# Install, use, upgrade and remove the last commit in a scratch Debian root. Needs root and debootstrap.
#
#     sudo lab/benchmarks/scratch_root.sh bookworm /tmp/bookworm
#
# The folder is made if it is missing, and left for a look. systemd does not run in it, so the service's
# command is started by hand, as the service's user.
set -euo pipefail

readonly DATA=/var/lib/dicecam
readonly PROFILE=/etc/NetworkManager/system-connections/dicecam-hotspot.nmconnection

check() {
    if "${@:2}"; then echo "ok: $1"; else echo "FAILED: $1" >&2 && exit 1; fi
}

not() { ! "$@"; }
as() { runuser -u "$1" -- "${@:2}"; }
install_it() { SUDO_USER=ann /src/pi/install/install.sh --force "$@"; }
numpy_of() { "$1" -c 'import numpy; print(numpy.__version__, numpy.__file__)'; }
resumed_game_has() { as dicecam dicecam play --resume --source keys --data $DATA --json </dev/null | grep -F "$1"; }
doctor_says() { as ann dicecam doctor --json | grep -F "$1" || ((PIPESTATUS[1] == 0)); }

profile_is_valid() { nmcli --offline connection modify connection.id dicecam-hotspot <$PROFILE | grep -E '^psk=.{12}$'; }
av_of() { "$1" -c 'import av; print(av.__version__, av.__file__)'; }

# On a Pi, apt brings python3-av with picamera2, which imports it.
picamera2_loads_beside_our_av() {
    local python=/opt/dicecam/current/bin/python
    av_of python3 | grep /usr/lib/python3 && av_of $python | grep /opt/dicecam &&
        $python -m pip install --quiet --upgrade --no-deps --target /tmp/pi "picamera2==$1" piexif videodev2 \
            pytest pluggy iniconfig packaging &&
        PYTHONPATH=/tmp/pi $python -m pytest -q -p no:cacheprovider --noconftest \
            /src/tests/hardware/test_{pi_camera,network_camera,files}.py
}

borrows_camera() {
    as "$1" /opt/dicecam/current/bin/python -c 'import hardware.borrowing as b, pi.system.paths as p
assert b.borrow_camera(p.default_data_folder())'
}

scoreboard_answers() {
    for _ in {1..120}; do
        python3 -c 'import urllib.request as r; r.urlopen("http://127.0.0.1:8391/api/state")' 2>/dev/null && return
        sleep 1
    done
    return 1
}

inside() {
    local release service hotspot picamera2=0.3.38
    grep -q trixie /etc/os-release || picamera2=0.3.31
    id ann &>/dev/null || useradd --create-home ann
    apt-get update -qq
    apt-get install -qq --no-install-recommends ffmpeg network-manager python3-{av,jsonschema,tqdm} >/dev/null
    install_it --hotspot
    check "the venv uses apt's numpy" test "$(numpy_of python3)" = "$(numpy_of /opt/dicecam/current/bin/python)"
    check "the unit verifies" systemd-analyze verify /etc/systemd/system/dicecam.service
    check "picamera2 and films work with apt's av installed" picamera2_loads_beside_our_av $picamera2
    check "NetworkManager takes the hotspot's profile" profile_is_valid
    check "which only root can read" not as ann test -r $PROFILE
    check "the hotspot's unit verifies" systemd-analyze verify /etc/systemd/system/dicecam-hotspot.service
    hotspot=$(cat $PROFILE)
    check "the unit is enabled" systemctl --quiet is-enabled dicecam
    check "the service can't change its program" not as dicecam test -w /opt/dicecam/current/bin/dicecam
    check "other users can't see the data" not as nobody test -r $DATA

    printf '3 4 6 1 1\nstop\n' | as ann dicecam play drop-dead --players Ann,Ben --source keys --data $DATA
    printf '[scoreboard]\nhost = "127.0.0.1"\nport = 8391\n' | as ann tee $DATA/settings.toml >/dev/null
    (umask 007 && exec setpriv --reuid dicecam --regid dicecam --init-groups dicecam serve --data $DATA) &
    service=$!
    trap 'kill $service 2>/dev/null' EXIT
    check "the service runs on a login user's game" scoreboard_answers
    check "a login user's command reaches the service's camera" borrows_camera ann
    check "and gets its pairing code" as ann dicecam pair
    check "and can't play on its games" not as ann dicecam play fifty --source keys --data $DATA </dev/null
    check "and the doctor reads its games" doctor_says "and the latest opens"
    kill $service
    check "the service stops cleanly" wait $service
    trap - EXIT

    release=$(readlink /opt/dicecam/current)
    echo 'raise SystemExit(1)' >/src/pi/web/server.py
    check "a broken upgrade fails" not install_it
    check "and leaves the old version alone" test "$(echo /opt/dicecam/release-*)" = "$release"
    tar -xf /src.tar -C /src
    install_it --hotspot
    check "an upgrade replaces the old version" not test -e "$release"
    check "and keeps the settings" grep -q 8391 $DATA/settings.toml
    check "and the hotspot's password" test "$(cat $PROFILE)" = "$hotspot"
    check "and the game" resumed_game_has '"Ann": 15,'

    install_it --uninstall
    check "uninstalling removes the program" not test -e /opt/dicecam -o -L /usr/local/bin/dicecam
    check "and the units and the hotspot" test -z "$(find /etc/systemd /etc/NetworkManager -name 'dicecam*')"
    check "and keeps the data" test -s $DATA/settings.toml
    install_it --purge
    check "purging removes the data" not test -e $DATA
    check "and the user" not getent passwd dicecam
}

outside() {
    local suite=$1 root=$2
    [[ -d $root ]] || debootstrap --variant=minbase --include=systemd,ca-certificates "$suite" "$root"
    git -C "$(dirname "$0")/../.." archive HEAD >"$root/src.tar"
    rm -rf "$root/src" && mkdir "$root/src" && tar -xf "$root/src.tar" -C "$root/src"
    # It reaches the network as this machine does, and apt starts no daemon in it.
    cp /etc/resolv.conf /etc/hosts "$root/etc/"
    cp /etc/ssl/certs/ca-certificates.crt "$root/host.crt"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    install "$0" "$root/check.sh"
    unshare --mount --pid --fork --mount-proc="$root/proc" \
        chroot "$root" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin LANG=C.UTF-8 PIP_CERT=/host.crt /check.sh --inside
}

if [[ ${1-} == --inside ]]; then inside; else outside "${1:?bookworm or trixie}" "${2:?a scratch folder}"; fi
