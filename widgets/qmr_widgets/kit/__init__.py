"""The parts from which every panel is made."""
