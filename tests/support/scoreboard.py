"""The production loop and scoreboard on loopback, with a client, and a camera that a test feeds."""

import http.client
import json
import queue
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import scoring
from hardware.frames import Frame, FrameSource
from pi import assembly
from pi.loop import commands
from pi.loop.loop import Loop
from pi.loop.tray import Tray
from pi.settings import Settings
from pi.storage import Store
from pi.web.server import Scoreboard

PATIENCE_S = 60


class FedCamera(FrameSource):
    live = True

    def __init__(self):
        self._waiting = queue.Queue()

    def film(self, pictures):
        """Return once the loop has been handed every (image, time_s)."""
        self._waiting.put(pictures)
        self._waiting.join()

    def frames(self):
        index = 0
        while (pictures := self._waiting.get()) is not None:
            try:
                for image, time_s in pictures:
                    yield Frame(index, time_s, image)
                    index += 1
            finally:
                self._waiting.task_done()

    def interrupt(self):
        self._waiting.put(None)


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, port, data):
        self.port, self.data = port, data
        self.url = f"http://127.0.0.1:{port}/"

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)

    def call(self, method, path, body=None, token=None, headers=()):
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        connection = self.connect()
        try:
            sent = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
            connection.request(method, path, sent, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def state(self):
        return self.call("GET", "/api/state").json

    def code(self):
        return (self.data / "pairing-code").read_text().strip()

    def pair(self):
        return self.call("POST", "/api/pair", {"code": self.code()}).json["token"]


class Served(Client):
    def __init__(self, loop, board, data, camera, calibrator):
        super().__init__(board.port, data)
        self.loop, self.board, self.camera, self.calibrator = loop, board, camera, calibrator

    def do(self, command):
        return self.loop.submit(command).result(PATIENCE_S)

    def play(self, *moves):
        """Moves as they are typed: "346", "stop"."""
        for move in moves:
            self.do(commands.PressStop() if move == "stop" else commands.TypedRoll(tuple(map(int, move))))

    def start(self, game="drop-dead", players=("Ann", "Ben"), first="listed", **rules):
        self.do(commands.NewGame(game, tuple(players), {name: str(rules[name]) for name in rules}, first))


@contextmanager
def served(data, camera=False, port=0, lends=(), **chosen):
    """Drop Dead for Ann and Ben, or the game that `data` holds."""
    with ExitStack() as stack:
        store, settings = stack.enter_context(Store.open(data)), Settings(**chosen)
        game = store.resume()
        if game is None:
            store.start(game := scoring.new_game("drop-dead", ["Ann", "Ben"]))
        source, tray, calibrator = None, Tray(), None
        if camera:
            source = FedCamera()
            tray, calibrator = assembly.watch_tray(stack, source, settings, store, data, for_scoreboard=True)
        loop = Loop(store, game, tray, settings)
        board = Scoreboard(loop, data, "127.0.0.1", port, calibrator, **dict(lends))
        board.start()
        stack.callback(board.close)
        loop.add_output(board)
        loop.pairing = board.pairing
        thread = threading.Thread(target=loop.run, args=(source,), daemon=True)
        thread.start()
        stack.callback(thread.join, PATIENCE_S)
        stack.callback(loop.close)
        loop.run_soon(lambda: None).result(PATIENCE_S)
        yield Served(loop, board, data, source, calibrator)


def read_events(response):
    """Each object of an event stream, as it comes."""
    for line in response:
        if line.startswith(b"data:"):
            yield json.loads(line[len(b"data:") :])
