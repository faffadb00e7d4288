"""Trains the convolutional trunk whose features the heads read. The app can fine-tune its upper layers."""

from .grading import QUESTIONS, teach
from .networks import Grader
from .training import parse_run

if __name__ == "__main__":
    run = parse_run("grader", minutes=180, batch=12, rate=6e-4)
    teach(run, Grader(len(QUESTIONS), run.pretrained), {"size": 512, "normalise": "local-contrast"})
