"""What a git repository says about fixes and releases."""
