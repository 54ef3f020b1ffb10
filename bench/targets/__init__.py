"""The parts of fusion.py."""
