"""The systems that the two papers compare theirs with, one to a file."""
