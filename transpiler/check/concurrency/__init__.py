"""Tasks, agents and streams of events."""
