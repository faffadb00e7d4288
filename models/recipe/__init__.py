"""Trains the bundled models and exports them for tfjs. See README.md in this folder."""
