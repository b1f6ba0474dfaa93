#!/usr/bin/env bash
# Install, upgrade or remove dicecam as a service on a Raspberry Pi.
set -euo pipefail
umask 022
export DEBIAN_FRONTEND=noninteractive

readonly ACCOUNT=dicecam
readonly HOME_FOLDER=/opt/dicecam
readonly CURRENT=$HOME_FOLDER/current
readonly DATA=/var/lib/dicecam
readonly ADMIN_DATA=/var/lib/dicecam-admin
readonly UNITS=/etc/systemd/system
readonly HOTSPOT_PROFILE=/etc/NetworkManager/system-connections/dicecam-hotspot.nmconnection
readonly BOOT_FILE=/boot/firmware/dicecam.txt
readonly COMMAND=/usr/local/bin/dicecam
# The system's own Python, as apt builds the camera and GPIO libraries for no other.
readonly PYTHON=/usr/bin/python3
readonly PACKAGES=(acl avahi-daemon dnsmasq-base espeak-ng git iw python3-numpy python3-venv)
readonly PI_PACKAGES=(python3-gpiozero python3-lgpio python3-picamera2)
readonly APT_WAIT_S=600 # A new Pi often runs apt by itself in its first minutes.
CLONE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
readonly CLONE

dry_run=false force=false hotspot=false update=false uninstall=false purge=false stopped=false
stage="starting" release="" hotspot_password=""
pi_modules=() # These are the modules of those PI_PACKAGES that this system has.

usage() {
    cat <<EOF
Usage: sudo $0 [OPTION]...

Installs dicecam from this clone as a service that starts at boot.
Run it again to upgrade. Games, settings and calibration are kept.

  --dry-run     Print each step and change nothing. Needs no sudo.
  --hotspot     Switch on its own Wi-Fi network, for when it boots with no known one in reach.
  --uninstall   Remove the program, the service and the hotspot, and keep $DATA.
  --purge       Uninstall, and delete $DATA with every game in it.
  --force       Install on a Debian other than 64-bit Raspberry Pi OS Bookworm or Trixie.
  --update      Upgrade as the Set up page does, reusing the libraries that are still right.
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

# An update shows the second argument on the page, so it is one of UPDATE_STEPS in pi/system/admin.py.
step() {
    stage=$1
    if $update && [[ -n ${2-} ]]; then echo "Update step: $2"; fi
    echo "==> $1"
}

# Every change to the system goes through here.
run() {
    if $dry_run; then echo "    ${*@Q}" | sed -E "s/'([[:alnum:]_./:=,+-]+)'/\1/g"; else "$@"; fi
}

on_exit() {
    local status=$?
    ((status)) || return 0
    if [[ -L $HOME_FOLDER/previous ]]; then run "$HOME_FOLDER/undo/roll_back.sh"; fi
    # The old service was stopped for the switch, and a full card can fail that before there is a way back.
    if $stopped; then run systemctl --no-block start dicecam; fi
    if [[ -L $CURRENT || -n $release ]]; then remove_other_releases; fi
    fail "This step failed: $stage. Mend what the lines above say, and run the installer again."
}

remove_other_releases() {
    run find "$HOME_FOLDER" -maxdepth 1 -name 'release-*' ! -path "$(readlink "$CURRENT" || true)" -exec rm -rf {} +
}

# Without it, as in an image that is being built, the service is enabled but not started.
systemd_is_running() {
    [[ -d /run/systemd/system ]] || $dry_run
}

check_system() {
    [[ -f $CLONE/pyproject.toml ]] || fail "Run the installer from a clone of dicecam."
    command -v apt-get >/dev/null || refuse "This system has no apt. Use Raspberry Pi OS."
    if $hotspot; then # Installing it here could take down the network that this login runs over.
        command -v nmcli >/dev/null || refuse "--hotspot needs NetworkManager, which this system lacks."
    fi
    if $force; then return; fi
    [[ $(dpkg --print-architecture 2>/dev/null) == arm64 ]] ||
        refuse "This is not a 64-bit Arm system. Write Raspberry Pi OS Lite (64-bit) to the card."
    grep -Eqs '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release ||
        refuse "This is neither Bookworm nor Trixie. Use one of them, or try --force."
}

install_packages() {
    step "Installing system packages" packages
    local package wanted=("${PACKAGES[@]}") options=()
    run update_apt_lists
    for package in "${PI_PACKAGES[@]}"; do
        if $force && ! apt-cache show "$package" 2>/dev/null | grep '^Version' >/dev/null; then
            echo "    This system has no $package, so it is left out."
        else
            wanted+=("$package")
            pi_modules+=("${package#python3-}")
        fi
    done
    if $update; then
        # A power cut may have stopped dpkg. If dpkg is only busy, apt-get waits for it.
        run dpkg --configure --pending || true
        options+=(--no-upgrade) # The old version must still work if this update fails.
    fi
    run apt-get -o DPkg::Lock::Timeout=$APT_WAIT_S install -qq --no-install-recommends "${options[@]}" "${wanted[@]}"
}

# apt-get waits for dpkg's lock when it is told to, but never for the lock on its lists.
update_apt_lists() {
    local messages deadline=$((SECONDS + APT_WAIT_S))
    until messages=$(LC_ALL=C apt-get update -qq 2>&1); do
        if [[ $messages != *"Could not get lock"* ]] || ((SECONDS > deadline)); then
            echo "$messages" >&2
            return 1
        fi
        echo "    Another program is using apt. Waiting for it."
        sleep 10
    done
}

# Each install is a new folder that takes over only once it works, so a failed upgrade changes nothing.
install_program() {
    step "Installing dicecam in $HOME_FOLDER" install
    local numpy=APT_VERSION
    if [[ -L $CURRENT ]]; then remove_other_releases; fi # A power cut may have left one.
    release=$HOME_FOLDER/release-$(date +%Y%m%d-%H%M%S)-$$
    # Under another numpy than apt's, picamera2 fails to import.
    $dry_run || numpy=$("$PYTHON" -I -c 'import numpy; print(numpy.__version__)')
    make_environment
    run pip install --no-warn-conflicts --only-binary :all: "numpy==$numpy" "${CLONE}[mqtt]"
    run record_source
    step "Loading its libraries and reading a simulated throw, to check it" check
    run "$release/bin/python" -I -m pi.install.self_test "${pi_modules[@]}"
}

# An update starts from hard links to the old libraries, which spares a small Pi some 150 MB of downloads.
# pip replaces a file and never writes into it, so the old version stays whole.
make_environment() {
    local libraries
    libraries=lib/$("$PYTHON" -I -c 'import sys; print("python%d.%d" % sys.version_info[:2])')/site-packages
    if $update && [[ -d $CURRENT/$libraries ]]; then
        run "$PYTHON" -m venv --system-site-packages --without-pip "$release"
        run cp -al "$CURRENT/$libraries/." "$release/$libraries"
    else
        run "$PYTHON" -m venv --system-site-packages "$release"
    fi
}

pip() {
    "$release/bin/python" -I -m pip --quiet --disable-pip-version-check --no-cache-dir "$@"
}

# Updates come from the clone's origin and branch. Root has no SSH key, and a password is not ours to keep, so
# an address that holds a user is changed to a plain https one. Root runs what it is sent, so an address that
# anyone on the way could answer for gives no source at all. Nor does a folder, unless it is in root's /srv.
record_source() {
    local git=(git -c safe.directory="$CLONE" -C "$CLONE")
    if $force; then touch "$release/forced"; fi
    [[ -e $CLONE/.git ]] || return 0
    "${git[@]}" log -1 --abbrev=7 --format='%cs %h' >"$release/version"
    "${git[@]}" branch --show-current >"$release/branch"
    { "${git[@]}" config remote.origin.url || true; } | public_address >"$release/source"
}

public_address() {
    sed -En -e 's#^https://[^/]*@#https://#' -e 's#^ssh://([^/]*@)?([^/:]+)(:[0-9]+)?/#https://\2/#' \
        -e 's#^[^/:]+@([^/:]+):/?#https://\1/#' -e '\#^(https://|file:///srv/)#p'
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

switch_over() {
    step "Starting the service" switch
    run sync # This takes a while on a card, so it is done while the old version still runs.
    run install_unit dicecam-roll-back
    run systemctl --quiet enable dicecam-roll-back
    if [[ -L $CURRENT && -f $UNITS/dicecam.service ]] && systemd_is_running; then
        stopped=true
        run systemctl stop dicecam
        run prepare_roll_back
    fi
    run install_unit dicecam dicecam-admin dicecam-update
    run systemctl --quiet enable dicecam dicecam-admin
    run sync
    run ln -sfn "$release" "$CURRENT.new"
    run mv -T "$CURRENT.new" "$CURRENT"
    run ln -sfn "$CURRENT/bin/dicecam" "$COMMAND"
    run sync
    if systemd_is_running; then
        run systemctl daemon-reload
        stage="Starting the service. See why with: journalctl -u dicecam"
        run systemctl restart dicecam-admin dicecam
    else
        echo "    systemd is not running, so dicecam starts at the next boot."
    fi
    run rm -rf "$HOME_FOLDER/previous" "$HOME_FOLDER/undo" "$DATA/before-update"
    run sync
    remove_other_releases
}

# A unit is replaced in one step, as systemd takes an empty one to be masked.
install_unit() {
    local name
    for name in "$@"; do
        install -m 644 "$CLONE/pi/install/$name.service" "$UNITS/.dicecam.new"
        sync "$UNITS/.dicecam.new"
        mv "$UNITS/.dicecam.new" "$UNITS/$name.service"
    done
}

# roll_back.sh says what each of these is for. The link comes last, when all else is safely on the card.
prepare_roll_back() {
    rm -rf "$HOME_FOLDER/undo"
    install -D -m 755 "$CLONE/pi/install/roll_back.sh" "$HOME_FOLDER/undo/roll_back.sh"
    find "$UNITS" -maxdepth 1 -name 'dicecam*.service' ! -name '*roll-back*' -exec cp -t "$HOME_FOLDER/undo" {} +
    # shellcheck disable=SC2016
    setpriv --reuid "$ACCOUNT" --regid "$ACCOUNT" --clear-groups sh -ec 'cd "$1"
        rm -rf before-update && mkdir before-update
        find . -maxdepth 1 -type f -readable \( -name games.db -o -name games.db-wal -o -name "*.json" -o -name "*.toml" \) \
            -exec cp --preserve=mode -t before-update {} +' - "$DATA"
    sync
    ln -sfn "$(readlink "$CURRENT")" "$HOME_FOLDER/previous"
    sync
}

# The hotspot is not started now, which would cut off a login over Wi-Fi.
prepare_network() {
    if [[ -d ${BOOT_FILE%/*} && ! -e $BOOT_FILE ]]; then run cp "$CLONE/pi/install/dicecam.txt" "$BOOT_FILE"; fi
    # In earlier versions the hotspot's switch was a unit of its own.
    if $hotspot || [[ -L $UNITS/multi-user.target.wants/dicecam-hotspot.service ]]; then
        step "Switching the fallback hotspot on"
        run install -d -m 700 "$ADMIN_DATA"
        run touch "$ADMIN_DATA/hotspot-on"
        $dry_run || hotspot_password=$("$release/bin/python" -I -m pi.admin hotspot-password)
    fi
}

remove_units() {
    local name
    for name in "$@"; do
        if [[ -f $UNITS/$name.service ]] || $dry_run; then
            if systemd_is_running; then run systemctl stop "$name"; fi
            run rm -f "$UNITS/$name.service" "$UNITS/multi-user.target.wants/$name.service"
        fi
    done
}

print_next_steps() {
    local port
    port=$("$CURRENT/bin/python" -I -c "import pathlib, pi.settings as s
print(s.load_settings(pathlib.Path('$DATA')).port)" 2>/dev/null) || port=8080
    cat <<EOF

  The scoreboard      http://${HOSTNAME%%.*}.local/ or http://${HOSTNAME%%.*}.local:$port/
  Pair a phone        Open the scoreboard on it, and lay it in the tray when it shows a code.
  Check the build     dicecam doctor
  Settings            $DATA/settings.toml

EOF
    if [[ -n $hotspot_password ]] && ! $update; then # An update's lines go to the journal.
        cat <<EOF
  With no known Wi-Fi, join this one, two minutes after switching on:
  Network             dicecam
  Password            $hotspot_password
  The scoreboard      http://10.42.0.1/

EOF
    fi
}

remove() {
    step "Removing the service, the program and the hotspot. If that is on, it lasts until the next boot"
    remove_units dicecam-update dicecam-roll-back dicecam-hotspot dicecam-admin dicecam
    run rm -rf "$COMMAND" "$HOME_FOLDER" "$ADMIN_DATA" /run/dicecam-admin "$HOTSPOT_PROFILE" "$BOOT_FILE"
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

main() {
    local option
    for option in "$@"; do
        case $option in
        --dry-run) dry_run=true ;;
        --force) force=true ;;
        --hotspot) hotspot=true ;;
        --update) update=true ;;
        --uninstall) uninstall=true ;;
        --purge) uninstall=true purge=true ;;
        -h | --help) usage && exit ;;
        *) fail "There is no option '$option'. See $0 --help" 2 ;;
        esac
    done

    $dry_run || ((EUID == 0)) || fail "Installing needs root. Run: sudo $0 $*"
    if ! $dry_run; then
        exec 9>/run/dicecam-install.lock
        flock --nonblock 9 || fail "Another install or update is running. Wait for it to end."
    fi
    if $update && [[ -e $CURRENT/forced ]]; then force=true; fi
    trap on_exit EXIT
    if $uninstall; then
        remove
    else
        check_system
        if [[ -L $HOME_FOLDER/previous ]]; then run "$HOME_FOLDER/undo/roll_back.sh"; fi
        install_packages
        create_account
        install_program
        prepare_network
        switch_over
        remove_units dicecam-hotspot
        print_next_steps
    fi
    if $dry_run; then echo "That was a dry run: nothing has changed."; else echo "Done."; fi
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then main "$@"; fi
