"""What `hayrake bench` does: make data (`data`), time every combination of settings (`sweep`), and show the results."""
