"""Publishes the game to an MQTT broker, with Home Assistant's discovery. See docs/integrations.md."""

import json
import logging
import threading
from collections.abc import Iterator, Sequence
from typing import Any, get_args

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from pi.loop.events import Event, Kind
from pi.loop.snapshot import Snapshot
from pi.outputs.state import public_state
from pi.settings import MqttOptions

HOME_ASSISTANT = "homeassistant"
# This also limits how much piles up for a broker that has stopped reading.
KEEPALIVE_S = 20
LONGEST_RETRY_S = 15
CLOSING_TIMEOUT_S = 1.0
SENSORS = {
    "game": ("Game", "value_json.game"),
    "player": ("Player", "value_json.player"),
    "turn_total": ("Turn total", "value_json.turn_total"),
    "dice": ("Dice to roll", "value_json.dice"),
    "top_score": ("Top score", "value_json.scores.values() | list | max | default(0)"),
    # Home Assistant refuses a state of over 255 characters.
    "winners": ("Winners", "(value_json.winners | join(', '))[:255]"),
}

log = logging.getLogger(__name__)


class Mqtt:
    """The client's own thread does all the waiting. Events that find no connection are dropped."""

    def __init__(self, options: MqttOptions) -> None:
        self._options = options
        self._state: str | None = None
        # Without the lock, a reconnection could publish an older state after a newer one.
        self._state_lock = threading.Lock()
        self._trouble: str | None = None
        client = self._client = Client(CallbackAPIVersion.VERSION2)
        if options.username:
            client.username_pw_set(options.username, options.password or None)
        client.will_set(self._topic("status"), "offline", retain=True)
        client.reconnect_delay_set(max_delay=LONGEST_RETRY_S)
        client.on_connect, client.on_message = self._connected, self._home_assistant_spoke
        client.on_connect_fail = lambda *_: self._warn("can't be reached. Check broker in [mqtt]")
        client.connect_async(*options.address, keepalive=KEEPALIVE_S)
        client.loop_start()

    def show(self, snapshot: Snapshot, events: Sequence[Event]) -> None:
        with self._state_lock:
            self._state = json.dumps(public_state(snapshot))
            if not self._client.is_connected():
                return
            for event in events:
                self._client.publish(self._topic(f"event/{event.kind}"), json.dumps(event.as_json()))
            self._client.publish(self._topic("state"), self._state, retain=True)

    def close(self) -> None:
        self._client.publish(self._topic("status"), "offline", retain=True)
        self._client.disconnect()
        # The client's thread may be waiting for a host that never answers.
        stopping = threading.Thread(target=self._client.loop_stop, daemon=True)
        stopping.start()
        stopping.join(CLOSING_TIMEOUT_S)

    def _topic(self, name: str) -> str:
        return f"{self._options.topic}/{name}"

    def _connected(self, client: Client, _own: object, _flags: object, reason: ReasonCode, _: object) -> None:
        if reason.is_failure:
            self._warn(f"refuses dicecam ({reason}). Check username and password in [mqtt]")
            return
        self._trouble = None
        if self._options.discovery:
            client.subscribe(f"{HOME_ASSISTANT}/status")
            self._introduce()
        with self._state_lock:
            if self._state:
                client.publish(self._topic("state"), self._state, retain=True)
        client.publish(self._topic("status"), "online", retain=True)

    def _home_assistant_spoke(self, _client: Client, _own: object, message: MQTTMessage) -> None:
        if message.payload == b"online":
            self._introduce()

    def _introduce(self) -> None:
        node = self._options.topic.replace("/", "_")
        for component, key, config in self._entities():
            common = {
                "unique_id": f"{node}_{key}",
                "availability_topic": self._topic("status"),
                "device": {"identifiers": [node], "name": self._options.topic, "model": "dicecam"},
            }
            topic = f"{HOME_ASSISTANT}/{component}/{node}/{key}/config"
            self._client.publish(topic, json.dumps(config | common), retain=True)

    def _entities(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        state = self._topic("state")
        for key, (name, value) in SENSORS.items():
            config = {"name": name, "state_topic": state, "value_template": f"{{{{ {value} }}}}"}
            yield "sensor", key, config | ({"json_attributes_topic": state} if key == "game" else {})
        yield (
            "event",
            "table",
            {
                "name": "Table",
                "state_topic": self._topic("event/+"),
                "event_types": get_args(Kind),
                "value_template": "{{ dict(value_json, event_type=value_json.event) | to_json }}",
            },
        )

    def _warn(self, trouble: str) -> None:
        if trouble != self._trouble:
            log.warning("The MQTT broker %s %s. The game goes on.", self._options.broker, trouble)
        self._trouble = trouble
