"""A camera on the network, such as an old phone: an RTSP or HTTP stream, of which the newest frame counts."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

import av

from hardware.closing import close_within
from hardware.decoding import Converter, video_stream
from hardware.errors import CameraError
from hardware.frames import CameraOptions, Frame, FrameSource
from hardware.latest_value import START_UP_FACTOR, LatestValue

FFMPEG_OPTIONS = {
    "rtsp_transport": "tcp",  # Over UDP, each lost packet smears the picture.
    # FFmpeg would study the stream for 5 s, not these 0.5, and then play those seconds late, all at once.
    "analyzeduration": "500000",
    "fpsprobesize": "0",
}


def without_secrets(address: str) -> str:
    """Only the scheme, host and port: every viewer sees faults, and any other part may hold a password."""
    scheme, _, rest = address.partition("://")
    return f"{scheme}://{re.split('[/?#]', rest.rpartition('@')[2])[0]}"


class NetworkCamera(FrameSource):
    """After a CameraError, close it and open a new one."""

    live = True

    def __init__(self, address: str, options: CameraOptions) -> None:
        self.name = without_secrets(address)
        self._options = options
        self._container = self._connect(address)
        stream = video_stream(self._container)
        if stream is None or stream.codec_context is None or self._is_a_file():
            self._container.close()
            raise CameraError(
                f"{self.name} gives no live video at that address. Give the address of the camera's MJPEG "
                "or RTSP stream. To play a film, download it first."
            )
        self._stream, self._converter = stream, Converter(stream)
        self._idle = False
        self._latest: LatestValue[tuple[float, av.VideoFrame]] = LatestValue()
        self._thread = threading.Thread(target=self._run, name="network-camera", daemon=True)
        self._thread.start()

    def frames(self) -> Iterator[Frame]:
        for index, (time_s, frame) in enumerate(self._latest.items(self._options.timeout_s)):
            yield Frame(index, time_s, self._converter.picture(frame))
        raise CameraError(f"{self.name} stopped sending pictures. Check its app and the network.")

    def set_idle(self, idle: bool) -> None:
        self._idle = idle

    def close(self) -> None:
        self._latest.end()
        close_within(2 * self._options.timeout_s, self._thread.join)

    def _connect(self, address: str) -> av.container.InputContainer:
        scheme, _, rest = address.partition(":")
        timeouts = (self._options.timeout_s * START_UP_FACTOR, self._options.timeout_s)
        try:
            return av.open(
                f"{scheme.lower()}:{rest}",
                container_options=FFMPEG_OPTIONS,
                timeout=timeouts,
                metadata_errors="replace",
            )
        except av.FFmpegError as error:
            reason = "no answer" if isinstance(error, av.ExitError) else error.strerror
            raise CameraError(  # The cause is left off, as it quotes the whole address.
                f"Can't open {self.name} ({reason}). Start the camera's app, and check the stream's "
                "address and password."
            ) from None

    def _is_a_file(self) -> bool:
        """A film would be played again at each reconnection, and its rolls scored again."""
        return self._container.duration is not None or (
            (self._container.size or 0) > 0 and self._container.format.name != "mpjpeg"
        )

    def _run(self) -> None:
        try:
            with suppress(av.FFmpegError):  # The caller of `frames` is told that the pictures stopped.
                self._receive()
        finally:
            self._latest.end()
            self._container.close()

    def _receive(self) -> None:
        due_s = 0.0
        for packet in self._container.demux(self._stream):
            if self._latest.ended:
                return
            if packet.is_corrupt:  # The connection broke in the middle of a picture.
                continue
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:  # Nothing can be decoded before the first key frame.
                continue
            now_s = time.monotonic()
            if frames and not (self._idle and now_s < due_s) and self._is_wanted(now_s):
                due_s = now_s + 0.9 / self._options.rate(idle=True)
                self._latest.put((now_s, frames[-1]))
