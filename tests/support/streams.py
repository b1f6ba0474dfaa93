"""Stand-ins on loopback for a phone's camera app: MJPEG over HTTP, and H.264 over RTSP."""

import re
import socket
import socketserver
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction

import av
import cv2

FPS = 30
RTP_PAYLOAD = 1400
SDP = "v=0\r\ns=tray\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n"


class Phone(socketserver.ThreadingTCPServer):
    """Sends `picture` 30 times a second to whoever connects. `state` is "on", "cut" or "frozen"."""

    daemon_threads = True

    def __init__(self, scheme, picture):
        super().__init__(("127.0.0.1", 0), {"http": _Mjpeg, "rtsp": _Rtsp}[scheme])
        self.picture, self.state = picture, "on"
        self.host = f"127.0.0.1:{self.server_address[1]}"
        self.address = f"{scheme}://{self.host}/video"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.state = "cut"
        self.shutdown()
        self.server_close()

    def pictures(self):
        while self.state != "cut":
            if self.state == "on":
                yield self.picture
            time.sleep(1 / FPS)


class _Viewer(socketserver.StreamRequestHandler):
    def handle(self):
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError):
            if self.server.state != "cut":
                self.serve()

    def read_request(self):
        return b"".join(
            iter(lambda: self.rfile.readline().replace(b"\r\n", b"\n").lstrip(b"\n"), b"")
        ).decode()


class _Mjpeg(_Viewer):
    def serve(self):
        path = self.read_request().split()[1]
        if not path.startswith("/video"):
            body = self.jpeg(self.server.picture) if path == "/shot.jpg" else b"<html>The app's page</html>"
            status = b"401 Unauthorized" if path == "/private" else b"200 OK"
            self.wfile.write(b"HTTP/1.0 %s\r\nContent-Length: %d\r\n\r\n%s" % (status, len(body), body))
            return
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=cut\r\n\r\n")
        for jpeg in map(self.jpeg, self.server.pictures()):
            head = b"--cut\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            self.wfile.write(head + jpeg + b"\r\n")

    def jpeg(self, picture):
        return cv2.imencode(".jpg", picture)[1].tobytes()


class _Rtsp(_Viewer):
    def serve(self):
        while request := self.read_request():
            body = SDP if request.startswith("DESCRIBE") else ""
            sequence = re.search(r"CSeq: \d+", request)[0]
            self.wfile.write(
                f"RTSP/1.0 200 OK\r\n{sequence}\r\nSession: 1\r\nContent-Length: {len(body)}\r\n"
                f"Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n{body}".encode()
            )
            if request.startswith("PLAY"):
                return self.play()

    def play(self):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.height, encoder.width = self.server.picture.shape[:2]
        encoder.pix_fmt, encoder.time_base, encoder.gop_size = "yuv420p", Fraction(1, FPS), FPS
        encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "18", "threads": "1"}
        sent = 0
        for index, picture in enumerate(self.server.pictures()):
            frame = av.VideoFrame.from_ndarray(picture, "bgr24")
            frame.pts = index
            units = re.split(b"\0?\0\0\1", b"".join(map(bytes, encoder.encode(frame))))[1:]
            payloads = [payload for unit in units for payload in _fragments(unit)]
            for place, payload in enumerate(payloads, 1):
                kind, sent = 96 | (place == len(payloads)) << 7, (sent + 1) % 65536
                header = struct.pack(
                    ">cBHBBHII", b"$", 0, 12 + len(payload), 0x80, kind, sent, index * 3000, 1
                )
                self.wfile.write(header + payload)


def _fragments(unit):
    """An H.264 unit as RTP carries it: whole, or in FU-A pieces."""
    if len(unit) <= RTP_PAYLOAD:
        return [unit]
    starts = range(1, len(unit), RTP_PAYLOAD)
    return [
        bytes([unit[0] & 0xE0 | 28, (at == 1) << 7 | (at == starts[-1]) << 6 | unit[0] & 0x1F])
        + unit[at : at + RTP_PAYLOAD]
        for at in starts
    ]
