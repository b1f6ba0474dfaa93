#!/bin/sh
# The first radio is the box's. The other two are moved into network namespaces of their own, where they play
# the house's router, and a second router or a phone. Nothing links them to the box but the simulated air.
set -eu

configure() {
    printf 'p2p_disabled=1\nnetwork={\nssid="%s"\npsk="%s"\nproto=RSN\npairwise=CCMP\n%s\n}\n' "$2" "$3" "$4" >"/run/radio$1.conf"
    for process in $(ip netns pids "radio$1"); do kill "$process"; done
    while [ -n "$(ip netns pids "radio$1")" ]; do sleep 0.2; done
    ip -netns "radio$1" address flush "wlan$1"
    ip netns exec "radio$1" wpa_supplicant -B -i "wlan$1" -c "/run/radio$1.conf"
}

case $1 in
separate)
    modprobe mac80211_hwsim radios=3
    for radio in 1 2; do
        ip netns add "radio$radio"
        iw phy "phy$radio" set netns name "radio$radio"
        ip netns exec "radio$radio" sh -c "echo 0 | tee /sys/class/ieee80211/phy$radio/rfkill*/soft"
    done
    ;;
router) # RADIO NAME PASSWORD
    configure "$2" "$3" "$4" "$(printf 'mode=2\nfrequency=2412')"
    ip -netns "radio$2" address add "192.168.$2.1/24" dev "wlan$2"
    ip netns exec "radio$2" dnsmasq --port=0 --no-ping --leasefile-ro --pid-file --dhcp-range="192.168.$2.50,192.168.$2.50"
    ;;
phone) # RADIO NAME PASSWORD
    configure "$2" "$3" "$4" ""
    printf '#!/bin/sh\n[ "$%s" != bound ] || ip address add "$%s/24" dev "$%s"\n' 1 ip interface >/run/leased
    chmod +x /run/leased
    ip netns exec "radio$2" busybox udhcpc -q -n -t 20 -T 2 -i "wlan$2" -s /run/leased
    ;;
esac
