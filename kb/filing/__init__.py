"""From a submission to a stored report in the right bug."""
