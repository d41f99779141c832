"""Where the speech in a recording starts and stops. A frame is 5 ms, and is known by its power."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Powers = NDArray[np.float64]
Frames = NDArray[np.intp]

PAUSE_FRAMES = 40
CLICK_FRAMES = 8
# Longer than any run of weak consonants, with the silence before the burst of a p, t or k.
CONSONANT_FRAMES = 65
# Longer than a faint last syllable.
FADING_FRAMES = 120
LEAST_ROOM_FRAMES = 10


def power(decibels: float) -> float:
    return float(10 ** (decibels / 10))


def speech_frames(powers: Powers, treble: Powers) -> Frames:
    """The frames that stand out from the room, in all or in the `treble`, where hum hides no consonant."""
    threshold = max(powers.max() * power(-40), _noise_in_quietest_pause(powers) * power(8))
    sounding = powers > threshold
    room = _room(powers)
    if len(room) >= LEAST_ROOM_FRAMES and (noise := np.median(powers[room])) > powers.max() * power(-48):
        treble_threshold = max(treble.max() * power(-40), np.median(treble[room]) * power(6))
        sounding = (powers > noise * power(8)) | (treble > treble_threshold)
    return _without_stray_sounds(np.flatnonzero(sounding), powers)


def _noise_in_quietest_pause(powers: Powers) -> float:
    """Nothing if there is no pause to measure it in."""
    if len(powers) <= PAUSE_FRAMES:
        return 0
    noise = float(sliding_window_view(powers, PAUSE_FRAMES).mean(axis=1).min())
    return noise if noise < powers.max() * power(-25) else 0


def _room(powers: Powers) -> Frames:
    """The frames far from any vowel, less the digital silence with which many recorders begin."""
    around = sliding_window_view(np.pad(powers, CLICK_FRAMES), 2 * CLICK_FRAMES + 1)
    sustained = np.sort(around)[:, CLICK_FRAMES]  # a running median, which no click can raise
    vowels = np.pad(sustained > sustained.max() * power(-12), (FADING_FRAMES, CONSONANT_FRAMES))
    near_a_vowel = sliding_window_view(vowels, FADING_FRAMES + CONSONANT_FRAMES + 1).any(axis=1)
    return np.flatnonzero(~near_a_vowel & (powers > powers.max() * power(-70)))


def _without_stray_sounds(frames: Frames, powers: Powers) -> Frames:
    """Leave out what stands apart and is brief, as the mouse's click is, or faint, as a breath is."""
    bursts = np.split(frames, np.flatnonzero(np.diff(frames) > CONSONANT_FRAMES) + 1)
    bursts = [burst for burst in bursts if len(burst) > CLICK_FRAMES] or bursts
    faint = max(powers[burst].max() for burst in bursts) * power(-20)
    return np.concatenate([burst for burst in bursts if powers[burst].max() > faint])
