"""How Wang prepares a crop's grey levels. The twin of electron/engine/imaging/enhancements.ts."""

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
LEVELS = np.arange(256)


def mapped(grey: Grey, inside: Grey, levels: NDArray[np.floating]) -> Grey:
    return np.where(inside, levels.round().clip(0, 255)[grey], 0).astype(np.uint8)


def standardised(grey: Grey, inside: Grey) -> Grey:
    lit = grey[inside > 0]
    return mapped(grey, inside, 128 + (LEVELS - lit.mean()) / (lit.std(ddof=1) or 1) * 128 / 3)


def equalised_about_mean(grey: Grey, inside: Grey) -> Grey:
    lit = grey[inside > 0]
    below, middle = np.bincount(lit, minlength=256).cumsum(), int(lit.mean())
    darker = middle * below / below[middle]
    lighter = middle + 1 + (254 - middle) * (below - below[middle]) / max(1, len(lit) - below[middle])
    return mapped(grey, inside, np.where(middle >= LEVELS, darker, lighter))


def for_grading(crop: Grey) -> Grey:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
    closed = cv2.morphologyEx(standardised(crop[1], crop[3]), cv2.MORPH_CLOSE, disc)
    return equalised_about_mean(closed.astype(np.uint8), crop[3])


def for_vessels(crop: Grey) -> Grey:
    """Four planes again, of which the first three are alike."""
    luminance = (np.tensordot([0.299, 0.587, 0.114], crop[:3], 1) + 0.5).astype(np.uint8)
    grey = cv2.createCLAHE(2, (8, 8)).apply(standardised(luminance, crop[3]))
    return np.stack([grey, grey, grey, crop[3]]).astype(np.uint8)
