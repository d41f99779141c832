from io import BytesIO

import av
import numpy as np
import pytest

from daxlab.errors import InputError
from daxlab.materials import load_object, load_object_items, video

RED, BLUE = (220, 0, 0), (0, 0, 220)


def film(path, codec="libx264", size=(64, 48), frames=10, sound=None, rotation=0):
    """A second of video, red on the left and blue on the right, with a title that must not reach anyone."""
    options = {"movflags": "+faststart"} if path.suffix != ".webm" else {}
    with av.open(path, "w", options=options) as file:
        file.metadata["title"] = "the answer"
        if codec:
            picture = file.add_stream(codec, 10)
            picture.width, picture.height = size
            picture.metadata["handler_name"] = "the answer"
            if rotation:
                picture.set_display_rotation(rotation)
        voice = file.add_stream(sound, 48_000, layout="mono") if sound else None
        if codec:
            pixels = np.full((size[1], size[0], 3), BLUE, np.uint8)
            pixels[:, : size[0] // 2] = RED
            for number in range(frames):
                pixels[0] = np.random.default_rng(number).integers(0, 255, (size[0], 3))
                file.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
            file.mux(picture.encode())
        if voice:
            tone = np.sin(np.arange(48_000, dtype=np.float32) / 20)[None] / 4
            frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            file.mux([*voice.encode(frame), *voice.encode()])
    return path


def pictures(content):
    with av.open(BytesIO(content)) as file:
        return [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]


@pytest.mark.parametrize(
    ("name", "codec", "sound"),
    [("a.mp4", "libx264", "aac"), ("a.webm", "libvpx", "libopus"), ("a.MOV", "mpeg4", "pcm_s16le")],
)
def test_any_video_becomes_a_nameless_mp4_with_its_frames_and_sound(tmp_path, name, codec, sound):
    clip = load_object(film(tmp_path / name, codec, sound=sound))
    assert (clip.media_type, clip.seconds) == ("video/mp4", pytest.approx(1, abs=0.11))
    assert b"the answer" not in clip.content
    assert clip.content.index(b"moov") < clip.content.index(b"mdat")
    assert len(pictures(clip.content)) == 10
    with av.open(BytesIO(clip.content)) as file:
        assert [stream.codec_context.name for stream in file.streams] == ["h264", "aac"]
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert samples.std() > 0.1
    assert load_object(tmp_path / name) == clip


def test_a_video_that_is_ready_keeps_its_frames(tmp_path):
    path = film(tmp_path / "a.mp4")
    assert np.array_equal(pictures(load_object(path).content), pictures(path.read_bytes()))


def test_a_phones_video_is_turned_upright_and_made_small(tmp_path):
    first, _ = pictures(
        load_object(film(tmp_path / "a.mov", size=(1000, 500), frames=2, rotation=-90)).content
    )
    assert first.shape == (800, 400, 3)
    assert first[100, 200] == pytest.approx(RED, abs=20)
    assert first[700, 200] == pytest.approx(BLUE, abs=20)


@pytest.mark.parametrize("kept", [0.02, 0.8])
def test_a_video_that_is_cut_short_is_refused(tmp_path, kept):
    content = film(tmp_path / "a.mp4", frames=50).read_bytes()
    (tmp_path / "a.mp4").write_bytes(content[: round(kept * len(content))])
    with pytest.raises(InputError, match=r"a\.mp4 is damaged"):
        load_object(tmp_path / "a.mp4")


def test_a_playlist_is_not_followed(tmp_path):
    film(tmp_path / "private.mp4")
    (tmp_path / "a.mp4").write_text("ffconcat version 1.0\nfile private.mp4\n")
    with pytest.raises(InputError, match="is damaged"):
        load_object(tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("limit", "value"), [("MOST_SECONDS", 0.5), ("MOST_FRAMES", 5), ("MOST_PIXELS", 100)]
)
def test_a_video_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(video, limit, value)
    with pytest.raises(InputError, match="than the limit"):
        load_object(film(tmp_path / "a.webm", "libvpx"))


def test_a_webm_sound_beside_the_objects_is_not_one_of_them(tmp_path):
    film(tmp_path / "word.webm", codec=None, sound="libopus")
    film(tmp_path / "scene.webm", "libvpx")
    assert [item.name for item in load_object_items(tmp_path)] == ["scene"]
