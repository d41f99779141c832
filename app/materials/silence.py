"""Where the speech in a recording starts and stops. A frame is 5 ms, and is known by its power.

Faint sound near a vowel may be a consonant. It is taken for noise only if it never lets up, and is also
found where no consonant could be: far from every vowel or, fainter than any consonant, at both ends.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

Powers = NDArray[np.float64]
Frames = NDArray[np.intp]

# All against the loudest vowel.
LOUDEST_ROOM_DB = -20
WEAKEST_CONSONANT_DB = -40
FAINTEST_SPEECH_DB = -50  # with a margin, for a consonant's rise and fall

CLICK_FRAMES = 8
# Longer than any run of weak consonants, with the silence before the burst of a p, t or k.
CONSONANT_FRAMES = 65
# Longer than a faint last syllable.
FADING_FRAMES = 120
LEAST_ROOM_FRAMES = 10


def power(decibels: float) -> float:
    return float(10 ** (decibels / 10))


def sounding_frames(powers: Powers, treble: Powers, faintest_db: float) -> Frames:
    """The frames that stand out from the room, in all or in the `treble`, where hum hides no consonant."""
    around = sliding_window_view(np.pad(powers, CLICK_FRAMES), 2 * CLICK_FRAMES + 1)
    sustained = np.sort(around)[:, CLICK_FRAMES]  # a running median, which no click can raise
    loudest = min(powers.max(), sustained.max() * power(6))
    sounding = powers > loudest * power(faintest_db)
    if len(room := _room(powers, sustained, loudest)):
        noise = np.median(powers[room])
        stands_out = (powers > noise * power(8)) | (sustained > noise * power(3))
        sounding &= stands_out | (treble > np.median(treble[room]) * power(6))
    return np.flatnonzero(sounding)


def _room(powers: Powers, sustained: Powers, loudest: float) -> Frames:
    """The frames that hold only the room's noise. Empty where that is in doubt."""
    vowels = np.pad(sustained > sustained.max() * power(-12), (FADING_FRAMES, CONSONANT_FRAMES))
    near_a_vowel = sliding_window_view(vowels, FADING_FRAMES + CONSONANT_FRAMES + 1).any(axis=1)
    # Many recorders begin with digital silence, which says nothing about the room.
    room = np.flatnonzero(~near_a_vowel & (powers > loudest * power(-70)))
    if len(room) < LEAST_ROOM_FRAMES:
        room = _faint_ends(powers, loudest)
    if not len(room) or not near_a_vowel.any():
        return room[:0]
    noise = np.median(powers[room])
    lets_up = sustained[near_a_vowel].min() < noise * power(-10)
    return room[:0] if lets_up or noise > loudest * power(LOUDEST_ROOM_DB) else room


def _faint_ends(powers: Powers, loudest: float) -> Frames:
    """The first and last frames, if they are too faint and too much alike to be consonants."""
    frames = np.arange(len(powers))
    ends = [frames[:LEAST_ROOM_FRAMES], frames[-LEAST_ROOM_FRAMES:]]
    quieter, louder = sorted(np.median(powers[end]) for end in ends)
    is_room = louder < min(quieter * power(3), loudest * power(WEAKEST_CONSONANT_DB))
    return np.concatenate(ends) if is_room else frames[:0]


def without_stray_sounds(frames: Frames, powers: Powers, is_one_word: bool) -> Frames:
    """Leave out what stands apart and is brief, as the mouse's click is.

    Around one word, a faint sound that stands apart is a breath. In a sentence it may be a quiet word.
    """
    bursts = np.split(frames, np.flatnonzero(np.diff(frames) > CONSONANT_FRAMES) + 1)
    bursts = [burst for burst in bursts if len(burst) > CLICK_FRAMES] or bursts
    if is_one_word:
        faint = max(powers[burst].max() for burst in bursts) * power(-20)
        bursts = [burst for burst in bursts if powers[burst].max() > faint]
    return np.concatenate(bursts)
