"""Video as every browser plays it: H.264 and AAC in MP4, upright, small and without metadata."""

from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import av.filter
from av.container import InputContainer, OutputContainer

from ..errors import InputError
from .formats import FFMPEG_FORMATS, VIDEO, stimulus_name
from .raster import LONGEST_SIDE
from .stimulus import Stimulus

MOST_SECONDS = 120
MOST_FRAMES = 60 * MOST_SECONDS
MOST_PIXELS = 4096 * 2304
# FFmpeg's filters for each turn, in degrees anticlockwise, that a phone asks of the player.
UPRIGHT = {90: [("transpose", "cclock")], 180: [("hflip", ""), ("vflip", "")], 270: [("transpose", "clock")]}
# The index goes first, so that a browser can start at once. `bitexact` leaves out FFmpeg's version.
MP4_OPTIONS = {"movflags": "+faststart", "fflags": "+bitexact"}


def load_video(path: Path) -> Stimulus:
    """A video as MP4. Every frame is decoded, so a damaged file is refused here and not in a trial.

    One that is already in the right form keeps its frames, since each encoding loses quality.
    """
    content = VIDEO.read(path)
    try:
        with TemporaryDirectory() as scratch:
            written = Path(scratch, "video.mp4")
            with _opened(content, path) as source:
                first_frame, seconds = _checked(source, path)
                is_ready = _is_ready(source, first_frame)
            with _opened(content, path) as source, av.open(written, "w", options=MP4_OPTIONS) as target:
                if is_ready:
                    _copy(source, target)
                else:
                    _convert(source, target, first_frame)
            return Stimulus(stimulus_name(path), written.read_bytes(), "video/mp4", seconds)
    except (av.FFmpegError, ValueError):
        raise VIDEO.damaged(path) from None


def is_sound_only(path: Path) -> bool:
    """Whether a WebM file, which may hold either, is a sound and not a video."""
    try:
        with _opened(VIDEO.read(path), path) as file:
            return not file.streams.video
    except (av.FFmpegError, ValueError):
        return False


def _opened(content: bytes, path: Path) -> InputContainer:
    # Left to guess the format, FFmpeg would also follow playlists to other files.
    return av.open(BytesIO(content), "r", FFMPEG_FORMATS[path.suffix.lower()], metadata_errors="ignore")


def _checked(source: InputContainer, path: Path) -> tuple[av.VideoFrame, float]:
    """The first frame, and the video's length in seconds."""
    if not source.streams.video:
        raise InputError(f"{path} is damaged, or holds no video. Export it again as {VIDEO.formats}.")
    stream = source.streams.video[0]
    if stream.codec_context is None:
        raise VIDEO.damaged(path)
    if stream.width * stream.height > MOST_PIXELS:
        raise InputError(f"{path} is larger than the limit of 4K. Scale it down.")
    too_long = InputError(
        f"{path} is longer than the limit of {MOST_SECONDS} s or {MOST_FRAMES:,} frames. Cut it shorter."
    )
    stated_seconds = float((stream.duration or 0) * (stream.time_base or 0))
    if stated_seconds > MOST_SECONDS:
        raise too_long
    first_frame, seconds = None, 0.0
    for number, frame in enumerate(source.decode(stream), 1):
        first_frame = first_frame or frame
        if frame.pts is None or (frame.width, frame.height) != (first_frame.width, first_frame.height):
            raise VIDEO.damaged(path)
        seconds = frame.time - first_frame.time + float(frame.duration * (frame.time_base or 0))
        if seconds > MOST_SECONDS or number > MOST_FRAMES:
            raise too_long
    if first_frame is None or seconds < stated_seconds - 0.5:
        raise InputError(f"{path} is damaged: its end is missing. Copy or export it again.")
    return first_frame, round(seconds, 3)


def _is_ready(source: InputContainer, frame: av.VideoFrame) -> bool:
    return (
        source.streams.video[0].codec_context.name == "h264"
        and frame.format.name == "yuv420p"
        and frame.rotation == 0
        and max(frame.width, frame.height) <= LONGEST_SIDE
        and all(sound.codec_context.name == "aac" for sound in source.streams.audio[:1])
    )


def _copy(source: InputContainer, target: OutputContainer) -> None:
    streams = [source.streams.video[0], *source.streams.audio[:1]]
    copies = {stream.index: target.add_stream_from_template(stream) for stream in streams}
    for packet in source.demux(streams):
        # The demuxer ends each stream with an empty packet.
        if packet.size:
            packet.stream = copies[packet.stream.index]
            target.mux(packet)


def _convert(source: InputContainer, target: OutputContainer, first_frame: av.VideoFrame) -> None:
    stream = source.streams.video[0]
    width, height = _upright_size(first_frame, stream.sample_aspect_ratio or Fraction(1))
    # With one thread, the same file gives the same bytes on any number of cores.
    options = {"crf": "23", "preset": "veryfast", "threads": "1"}
    picture = target.add_stream("libx264", stream.average_rate or 30, options)
    assert isinstance(picture, av.VideoStream)
    picture.width, picture.height, picture.pix_fmt = width, height, "yuv420p"
    picture.codec_context.time_base = Fraction(1, 90_000)
    for name in ("colorspace", "color_primaries", "color_trc"):
        setattr(picture.codec_context, name, getattr(stream.codec_context, name))
    sound = target.add_stream("aac", 48_000, layout="stereo") if source.streams.audio else None
    filters = _filters(stream, first_frame, width, height)
    for frame in source.decode([stream, *source.streams.audio[:1]]):
        if isinstance(frame, av.VideoFrame):
            filters.push(frame)
            upright = filters.pull()
            assert isinstance(upright, av.VideoFrame)
            target.mux(picture.encode(upright))
        elif sound and isinstance(frame, av.AudioFrame):
            target.mux(sound.encode(frame))
    target.mux(picture.encode())
    if sound:
        target.mux(sound.encode())


def _upright_size(frame: av.VideoFrame, pixel_shape: Fraction) -> tuple[int, int]:
    width, height = frame.width * float(pixel_shape), float(frame.height)
    if frame.rotation % 180 == 90:
        width, height = height, width
    scale = min(LONGEST_SIDE / max(width, height), 1)
    # H.264 needs even sides.
    return 2 * max(round(width * scale / 2), 1), 2 * max(round(height * scale / 2), 1)


def _filters(stream: av.VideoStream, frame: av.VideoFrame, width: int, height: int) -> av.filter.Graph:
    def steps() -> Iterator[tuple[str, str]]:
        yield from UPRIGHT.get(frame.rotation % 360, [])
        yield "scale", f"{width}:{height}:out_range=tv"
        yield "format", "yuv420p"
        yield "buffersink", ""

    graph = av.filter.Graph()
    start = graph.add_buffer(template=stream)
    graph.link_nodes(start, *(graph.add(name, arguments or None) for name, arguments in steps())).configure()
    return graph
