#!/usr/bin/env bash
# Install, upgrade or remove dicecam as a service on a Raspberry Pi.
set -euo pipefail
umask 022

readonly ACCOUNT=dicecam
readonly HOME_FOLDER=/opt/dicecam
readonly CURRENT=$HOME_FOLDER/current
readonly DATA=/var/lib/dicecam
readonly UNIT=/etc/systemd/system/dicecam.service
readonly HOTSPOT_UNIT=/etc/systemd/system/dicecam-hotspot.service
readonly HOTSPOT_PROFILE=/etc/NetworkManager/system-connections/dicecam-hotspot.nmconnection
readonly COMMAND=/usr/local/bin/dicecam
# The system's own Python, as apt builds the camera and GPIO libraries for no other.
readonly PYTHON=/usr/bin/python3
readonly PACKAGES=(acl avahi-daemon espeak-ng python3-numpy python3-venv)
readonly PI_PACKAGES=(python3-gpiozero python3-lgpio python3-picamera2)
CLONE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
readonly CLONE

dry_run=false force=false hotspot=false uninstall=false purge=false
stage="starting" unfinished=""
pi_modules=() # those of PI_PACKAGES that this system has

usage() {
    cat <<EOF
Usage: sudo $0 [OPTION]...

Installs dicecam from this clone as a service that starts at boot.
Run it again to upgrade. Games, settings and calibration are kept.

  --dry-run     Print each step and change nothing. Needs no sudo.
  --hotspot     Also make a Wi-Fi network of its own, for when it boots with no known one in reach.
  --uninstall   Remove the program, the service and the hotspot, and keep $DATA.
  --purge       Uninstall, and delete $DATA with every game in it.
  --force       Install on a Debian other than 64-bit Raspberry Pi OS Bookworm or Trixie.
  --help        Show this.
EOF
}

fail() {
    echo "dicecam: $1" >&2
    trap - EXIT
    exit "${2:-1}"
}

# A dry run reports what would stop the real one, and goes on.
refuse() {
    if $dry_run; then echo "A real run would stop here: $1"; else fail "$1"; fi
}

step() {
    stage=$1
    echo "==> $1"
}

# Every change to the system goes through here.
run() {
    if $dry_run; then echo "    ${*@Q}" | sed -E "s/'([[:alnum:]_./:=,+-]+)'/\1/g"; else "$@"; fi
}

on_exit() {
    local status=$?
    ((status)) || return 0
    if [[ -n $unfinished ]]; then run rm -rf "$unfinished"; fi
    fail "This step failed: $stage. Mend what the lines above say, and run the installer again."
}

# Without it, as in an image that is being built, the service is enabled but not started.
systemd_is_running() {
    [[ -d /run/systemd/system ]] || $dry_run
}

check_system() {
    [[ -f $CLONE/pyproject.toml ]] || fail "Run the installer from a clone of dicecam."
    command -v apt-get >/dev/null || refuse "This system has no apt. Use Raspberry Pi OS."
    if $hotspot; then # installing it here could take down the network that this login runs over
        command -v nmcli >/dev/null || refuse "--hotspot needs NetworkManager, which this system lacks."
    fi
    if $force; then return; fi
    [[ $(dpkg --print-architecture 2>/dev/null) == arm64 ]] ||
        refuse "This is not a 64-bit Arm system. Write Raspberry Pi OS Lite (64-bit) to the card."
    grep -Eqs '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
        refuse "This is neither Bookworm nor Trixie. Use one of them, or try --force."
}

install_packages() {
    step "Installing system packages"
    local package wanted=("${PACKAGES[@]}")
    if $hotspot; then wanted+=(dnsmasq-base); fi # gives the phones their addresses
    run apt-get update -qq
    for package in "${PI_PACKAGES[@]}"; do
        if $force && ! apt-cache show "$package" 2>/dev/null | grep '^Version' >/dev/null; then
            echo "    This system has no $package, so it is left out."
        else
            wanted+=("$package")
            pi_modules+=("${package#python3-}")
        fi
    done
    # A new Pi often runs apt by itself in its first minutes.
    run env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -qq \
        --no-install-recommends "${wanted[@]}"
}

# Each install is a new folder that takes over only once it works, so a failed upgrade changes nothing.
install_program() {
    step "Installing dicecam in $HOME_FOLDER"
    local release numpy=APT_VERSION
    release=$HOME_FOLDER/release-$(date +%Y%m%d-%H%M%S)-$$
    unfinished=$release
    # Under another numpy than apt's, picamera2 fails to import.
    $dry_run || numpy=$("$PYTHON" -I -c 'import numpy; print(numpy.__version__)')
    run "$PYTHON" -m venv --system-site-packages "$release"
    run "$release/bin/python" -I -m pip install --quiet --disable-pip-version-check --no-cache-dir \
        --no-warn-conflicts --only-binary :all: "numpy==$numpy" "${CLONE}[mqtt]"
    step "Loading its libraries and reading a simulated throw, to check it"
    run "$release/bin/python" -I -m pi.install.self_test "${pi_modules[@]}"
    if [[ -f $UNIT ]] && systemd_is_running; then run systemctl stop dicecam; fi
    run ln -sfn "$release" "$CURRENT.new"
    run mv -T "$CURRENT.new" "$CURRENT"
    unfinished=""
    run ln -sfn "$CURRENT/bin/dicecam" "$COMMAND"
    run find "$HOME_FOLDER" -maxdepth 1 -name 'release-*' ! -path "$release" -exec rm -rf {} +
}

create_account() {
    step "Preparing the user $ACCOUNT and its data in $DATA"
    local group
    for group in "$ACCOUNT" video gpio audio; do
        getent group "$group" >/dev/null || run groupadd --system "$group"
    done
    getent passwd "$ACCOUNT" >/dev/null ||
        run useradd --system --gid "$ACCOUNT" --home-dir "$DATA" --shell /usr/sbin/nologin "$ACCOUNT"
    run install -d -m 2770 -o "$ACCOUNT" -g "$ACCOUNT" "$DATA"
    share_data
    [[ -e $DATA/settings.toml ]] ||
        run install -m 660 -o "$ACCOUNT" -g "$ACCOUNT" "$CLONE/pi/settings/settings.toml" "$DATA/settings.toml"
}

# New files are open to the group whatever a shell's umask. The person who installs gets in at once,
# where joining the group would count only from the next login.
share_data() {
    local access=default:group::rwX person=${SUDO_USER:-root}
    if [[ $person != root ]]; then
        run usermod --append --groups "$ACCOUNT,video,gpio,audio" "$person"
        access+=,user:$person:rwX,default:user:$person:rwX
    fi
    run setfacl --recursive --physical --modify "$access" "$DATA" ||
        echo "    This disk has no access lists. Log in again before you run dicecam."
}

start_service() {
    step "Starting the service"
    run install -m 644 "$CLONE/pi/install/dicecam.service" "$UNIT"
    run systemctl --quiet enable dicecam
    run sync # the plug may be pulled at any moment from here on
    if systemd_is_running; then
        run systemctl daemon-reload
        run systemctl restart dicecam || fail "The service did not start. See why with: dicecam doctor"
    else
        echo "    systemd is not running, so dicecam starts at the next boot."
    fi
}

# It is not started now, which would cut off a login over Wi-Fi. Its password outlasts upgrades.
install_hotspot() {
    step "Adding the fallback hotspot"
    if ! grep -qs '^psk=' "$HOTSPOT_PROFILE"; then
        run install -D -m 600 "$CLONE/pi/install/dicecam-hotspot.nmconnection" "$HOTSPOT_PROFILE"
        run add_password_to "$HOTSPOT_PROFILE"
    fi
    run install -m 644 "$CLONE/pi/install/dicecam-hotspot.service" "$HOTSPOT_UNIT"
    run systemctl --quiet enable dicecam-hotspot
}

# Easy to type on a phone: no capitals, and no letters that look like digits.
add_password_to() {
    "$PYTHON" -I -c 'import secrets
print("psk=" + "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12)))' >>"$1"
}

remove_hotspot() {
    [[ -f $HOTSPOT_UNIT || -f $HOTSPOT_PROFILE ]] || $dry_run || return 0
    step "Removing the hotspot. If it is on, it lasts until the next boot"
    if [[ -f $HOTSPOT_UNIT ]] || $dry_run; then run systemctl --quiet disable dicecam-hotspot; fi
    run rm -f "$HOTSPOT_UNIT" "$HOTSPOT_PROFILE"
}

print_next_steps() {
    local port
    port=$("$CURRENT/bin/python" -I -c "import pathlib, pi.settings as s
print(s.load_settings(pathlib.Path('$DATA')).port)" 2>/dev/null) || port=8080
    cat <<EOF

  The scoreboard      http://${HOSTNAME%%.*}.local:$port/
  Check the build     dicecam doctor
  Pair a phone        dicecam pair
  Settings            $DATA/settings.toml

EOF
    if $hotspot || [[ -f $HOTSPOT_UNIT ]]; then
        cat <<EOF
  With no known Wi-Fi, join this one, two minutes after switching on:
  Network             dicecam
  Password            $(sed -n 's/^psk=//p' "$HOTSPOT_PROFILE" 2>/dev/null || echo "(a new one)")
  The scoreboard      http://10.42.0.1:$port/

EOF
    fi
}

remove() {
    remove_hotspot
    step "Removing the service and the program"
    if [[ -f $UNIT ]] || $dry_run; then
        if systemd_is_running; then run systemctl stop dicecam; fi
        run systemctl --quiet disable dicecam
    fi
    run rm -rf "$UNIT" "$COMMAND" "$HOME_FOLDER"
    if systemd_is_running; then run systemctl daemon-reload; fi
    if $purge; then
        step "Deleting the games, the settings and the user $ACCOUNT"
        run rm -rf "$DATA"
        if getent passwd "$ACCOUNT" >/dev/null; then run userdel "$ACCOUNT"; fi
        if getent group "$ACCOUNT" >/dev/null; then run groupdel "$ACCOUNT"; fi
    else
        echo "The games and settings stay in $DATA. --purge deletes them too."
    fi
}

for option in "$@"; do
    case $option in
    --dry-run) dry_run=true ;;
    --force) force=true ;;
    --hotspot) hotspot=true ;;
    --uninstall) uninstall=true ;;
    --purge) uninstall=true purge=true ;;
    -h | --help) usage && exit ;;
    *) fail "There is no option '$option'. See $0 --help" 2 ;;
    esac
done

$dry_run || ((EUID == 0)) || fail "Installing needs root. Run: sudo $0 $*"
trap on_exit EXIT
if $uninstall; then
    remove
else
    check_system
    install_packages
    create_account
    install_program
    if $hotspot; then install_hotspot; fi
    start_service
    print_next_steps
fi
if $dry_run; then echo "That was a dry run: nothing has changed."; else echo "Done."; fi
