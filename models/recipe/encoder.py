"""Fine-tunes DINOv2, whose features the heads read beside the grading network's. The app never trains it."""

from .grading import QUESTIONS, teach
from .networks import Encoder
from .training import DEVICE, parse_run

SIZE = 448
# On a processor, training only the upper blocks gets through twice the photos.
FROZEN_BLOCKS = 7 if DEVICE.type == "cpu" else 0

if __name__ == "__main__":
    run = parse_run("encoder", minutes=180, batch=12, rate=6e-5)
    teach(run, Encoder(len(QUESTIONS), SIZE, FROZEN_BLOCKS), {"size": SIZE, "normalise": "shaded-contrast"})
