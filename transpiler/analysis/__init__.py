"""What can be learned from the IR, for any pass or back end to ask."""
