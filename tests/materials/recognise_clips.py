"""Check spoken clips with a recogniser. Not a test: it needs torch and transformers, and downloads a model.

    python tests/materials/recognise_clips.py stimuli/words stimuli/sound-check stimuli/children

A line for each clip gives its name and what was heard. For a word it adds the best of the folder's names,
and by how much the clip's own name beats the best other one (natural log of the likelihood ratio).
"""

import sys
from pathlib import Path

import numpy as np
import soundfile
import torch
from scipy.signal import resample_poly
from transformers import AutoModelForCTC, AutoProcessor

MODEL = "facebook/wav2vec2-base-960h"
RATE = 16_000


def recognise(folder, processor, model):
    words = [*folder.glob("*.wav"), *folder.glob("*.flac")]
    names = sorted(path.stem for path in words)
    spellings = [torch.tensor(processor.tokenizer(f"{name.upper()}|").input_ids) for name in names]
    for path in sorted([*words, *folder.glob("*.mp3")]):
        samples, rate = soundfile.read(path)
        padded = np.pad(resample_poly(samples, RATE, rate), 2400)
        letters = model(**processor(padded, sampling_rate=RATE, return_tensors="pt")).logits.log_softmax(-1)
        cells = [path.stem, processor.decode(letters[0].argmax(-1)).lower()]
        if path in words:
            costs = torch.nn.functional.ctc_loss(
                letters.transpose(0, 1).expand(-1, len(names), -1),
                torch.cat(spellings),
                [letters.shape[1]] * len(names),
                [len(spelling) for spelling in spellings],
                reduction="none",
            ).numpy()
            own = names.index(path.stem)
            cells += [names[costs.argmin()], f"{np.delete(costs, own).min() - costs[own]:.1f}"]
        sys.stdout.write("\t".join(cells) + "\n")


if __name__ == "__main__":
    recogniser = AutoProcessor.from_pretrained(MODEL), AutoModelForCTC.from_pretrained(MODEL)
    with torch.inference_mode():
        for argument in sys.argv[1:]:
            recognise(Path(argument), *recogniser)
