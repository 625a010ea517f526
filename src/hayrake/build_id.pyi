# setup.py writes build_id.py: a hash of the sources.
BUILD_ID: str
