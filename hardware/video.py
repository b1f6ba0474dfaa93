"""Frames from a video file, timed by the file's own frame times."""

import itertools
import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import av

from hardware.decoding import Converter, video_stream
from hardware.errors import SourceError
from hardware.frames import PICTURE_SUFFIXES, USUAL_FPS, Frame, FrameSource

STATING_THEIR_LENGTH = {"avi", "matroska", "mov"}  # For other formats, FFmpeg only estimates the length.
LENGTH_SLACK_S = 0.5
UNKNOWN_FRAME_COUNT = 2**30  # FFmpeg puts this in an AVI that it writes live.
AGAIN = "Copy or record it again."

log = logging.getLogger(__name__)


class VideoFile(FrameSource):
    """Any film that FFmpeg decodes, the way a player shows it."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._cut_short = self._damaged = False
        try:
            # An absolute path is never taken for an address.
            self._container = av.open(str(path.absolute()), metadata_errors="replace")
        except av.FFmpegError as error:
            raise SourceError(f"{path} is not a video, or it is damaged or cut short. {AGAIN}") from error
        try:
            self._start(path)
        except SourceError:
            self.close()
            raise

    def frames(self) -> Iterator[Frame]:
        fps = float(self._stream.guessed_rate or 0)
        step_s = 1 / (fps if 0 < fps <= 1000 else USUAL_FPS)
        count, time_s, offset_s = 0, -step_s, math.nan
        for count, frame in enumerate(self._decoded, 1):
            stamp_s = self._stamp_s(frame)
            # This is the first frame, or the times start again, as in joined films.
            if not stamp_s + offset_s > time_s:
                offset_s = time_s + step_s - stamp_s
            time_s = stamp_s + offset_s
            if self._is_wanted(time_s):  # Turning a frame into BGR costs as much as decoding it.
                yield Frame(count - 1, time_s, self._converter.picture(frame))
        if self._cut_short:
            raise SourceError(f"{self.name} is cut short after {count} frames. {AGAIN}")
        if self._damaged:
            log.warning("%s is damaged: some frames were skipped. Copy it again.", self.name)

    def close(self) -> None:
        self._container.close()

    def _start(self, path: Path) -> None:
        """Decode the first frames now, so that a bad file is refused before a game is begun."""
        self._formats = set(self._container.format.name.split(","))
        if "tty" in self._formats:  # FFmpeg will play a text file, as a scrolling terminal.
            raise SourceError(f"{path} is text, not a video. To play typed rolls, use --source keys.")
        stream = video_stream(self._container)
        if stream is None:
            raise SourceError(f"{path} is not a video: it holds no pictures. Give a film of the tray.")
        if stream.codec_context is None:
            raise SourceError(f"{path} is in a coding that FFmpeg lacks. Convert it to H.264.")
        stream.thread_type = "AUTO"
        self._stream, self._converter = stream, Converter(stream)
        decoded = self._decode()
        first = list(itertools.islice(decoded, 2))
        if not first:
            raise SourceError(f"{path} is {'cut short' if self._cut_short else 'damaged'}. {AGAIN}")
        if len(first) == 1 and path.suffix.lower() in PICTURE_SUFFIXES:
            raise SourceError(f"{path} is a photo, not a video. To read a photo, use dicecam read.")
        self._decoded = itertools.chain(first, decoded)

    def _decode(self) -> Iterator[av.VideoFrame]:
        # None makes the decoder give up its last frames.
        for packet in itertools.chain(self._packets(), [None]):
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:
                self._damaged = True
                continue
            yield from frames

    def _packets(self) -> Iterator["av.Packet[Any]"]:
        """Yield the video's packets. The audio's times also count in checking that the file is complete."""
        end_s, broken = 0.0, False
        try:
            for packet in self._container.demux():
                if not packet.size:
                    continue
                broken = packet.is_corrupt
                if (stamp := packet.dts if packet.pts is None else packet.pts) is not None:
                    end_s = max(end_s, (stamp + (packet.duration or 0)) * float(packet.time_base))
                if packet.stream is self._stream:
                    yield packet
        except av.FFmpegError:
            self._cut_short = True
        # A film that was written live states no length.
        stated_s = (self._container.duration or 0) / av.time_base
        if stated_s and self._stream.frames < UNKNOWN_FRAME_COUNT and self._formats & STATING_THEIR_LENGTH:
            self._cut_short |= broken or end_s < stated_s - LENGTH_SLACK_S

    def _stamp_s(self, frame: av.VideoFrame) -> float:
        """AVI stores only the order of decoding, and a bare stream no times at all."""
        stamp = frame.dts if "avi" in self._formats else frame.pts
        return 0.0 if stamp is None else float(stamp * (self._stream.time_base or 0))
