"""Export 10,000 games from `dicecam serve`: how soon it starts, how it slows moves, and how soon it stops.

python -m lab.benchmarks.exporting [GAMES]
"""

import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from PIL import Image

from lab.benchmarks.many_games import fill

ROUNDS = 5
MOVES_A_ROUND = 40
ABANDONED = 6


class Phone:
    def __init__(self, port: int, folder: Path) -> None:
        self._port = port
        self._headers: dict[str, str] = {}
        code = (folder / "pairing-code").read_text().strip()
        token = json.load(self.ask("POST", "/api/pair", {"code": code}))["token"]
        self._headers = {"Authorization": f"Bearer {token}"}

    def ask(self, method: str, path: str, body: object = None) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)
        sent = json.dumps(body) if body else None
        connection.request(method, path, sent, self._headers | {"Connection": "close"})
        response = connection.getresponse()
        assert response.status == 200, response.read()
        return response

    def moves_ms(self) -> list[float]:
        times = []
        for move in ("undo", "redo") * (MOVES_A_ROUND // 2):
            time.sleep(0.02)
            start = time.perf_counter()
            self.ask("POST", "/api/moves", {"move": move}).read()
            times.append(1000 * (time.perf_counter() - start))
        return times

    def moves_while_exporting(self) -> tuple[float, list[float]]:
        """The seconds until an export's first move arrives, and the times of moves while it goes on."""
        start = time.perf_counter()
        with self.ask("GET", "/ui/export.csv") as export:
            assert export.readline() and b"roll" in export.readline()
            first_s, done = time.perf_counter() - start, threading.Event()

            def download() -> None:
                while not done.is_set() and export.read1():
                    pass

            downloader = threading.Thread(target=download)
            downloader.start()
            times = self.moves_ms()
            assert downloader.is_alive(), "The export ended before the moves did. Use more games."
            done.set()
            downloader.join()
        return first_s, times


def spread(times: list[float]) -> dict[str, float]:
    return {
        "median": round(statistics.median(times), 1),
        "p95": round(statistics.quantiles(times, n=20)[-1], 1),
    }


def measure(games: int, scratch: Path) -> dict[str, object]:
    folder, film = scratch / "data", scratch / "film"
    fill(folder, games)
    film.mkdir()
    Image.new("RGB", (640, 480), "green").save(film / "1.png")
    command = [sys.executable, "-m", "dicecam", "serve", "--source", str(film), "--data", str(folder)]
    command += ["--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        try:
            port = next(found[1] for line in server.stderr if (found := re.search(r"http://\S+:(\d+)", line)))
            phone = Phone(int(port), folder)
            usual, meanwhile, starts = [], [], []
            for _ in range(ROUNDS):
                first_s, times = phone.moves_while_exporting()
                starts.append(round(first_s, 2))
                meanwhile += times
                time.sleep(0.5)
                usual += phone.moves_ms()
            unread = [phone.ask("GET", "/ui/export.json") for _ in range(ABANDONED)]
            start = time.perf_counter()
            phone.ask("GET", "/").read()
            page_s = time.perf_counter() - start
        finally:
            start = time.perf_counter()
            server.terminate()
            server.wait()
    return {
        "first_move_of_export_s": starts,
        "move_ms": spread(usual),
        "move_during_export_ms": spread(meanwhile),
        f"page_with_{len(unread)}_unread_exports_s": round(page_s, 3),
        "then_sigterm_s": round(time.perf_counter() - start, 2),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        print(json.dumps(measure(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000, Path(name)), indent=2))
