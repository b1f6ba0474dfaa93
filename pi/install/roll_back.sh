#!/usr/bin/env bash
# Go back to the version before an upgrade whose service never started. Otherwise do nothing.
#
# The installer keeps this script and the old units in /opt/dicecam/undo, and links /opt/dicecam/previous to the
# old release. The new service removes that link as soon as it is ready. A power cut may stop this script
# anywhere, so it removes the link last, and is run again at the next boot.
set -euo pipefail

readonly HOME_FOLDER=/opt/dicecam
readonly DATA=/var/lib/dicecam
readonly UNITS=/etc/systemd/system

[[ -L $HOME_FOLDER/previous ]] || exit 0
systemctl stop dicecam
systemctl stop dicecam-admin || true # The old version may have had none.

# The service may have got ready after all, just before it was stopped.
if [[ -L $HOME_FOLDER/previous ]]; then
    echo "Going back to the version before."
    # The new version may have migrated the games to a format that the old one can't open. It has scored nothing.
    # This is done as the service's user, who could have put links to any file in its folder.
    # shellcheck disable=SC2016
    setpriv --reuid dicecam --regid dicecam --clear-groups sh -ec 'cd "$1"
        test ! -f before-update/games.db || rm -f games.db-wal games.db-shm
        test ! -d before-update || find before-update -type f -exec cp --remove-destination --preserve=mode -t . {} +
    ' - "$DATA"
    rm -f "$UNITS"/dicecam-{admin,update}.service
    cp "$HOME_FOLDER"/undo/*.service "$UNITS"
    find "$UNITS" -name 'dicecam*' -xtype l -delete
    ln -sfn "$(readlink "$HOME_FOLDER/previous")" "$HOME_FOLDER/current.new"
    mv -T "$HOME_FOLDER/current.new" "$HOME_FOLDER/current"
    sync
    rm "$HOME_FOLDER/previous"
    sync
    systemctl daemon-reload
fi
systemctl --no-block start dicecam
if [[ -f $UNITS/dicecam-admin.service ]]; then systemctl --no-block start dicecam-admin; fi
