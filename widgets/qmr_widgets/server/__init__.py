"""Serving the dashboards and lessons with Voila, offline, to one person or a room."""
