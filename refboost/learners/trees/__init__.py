"""Decision trees. Start reading at `classification.py` or `regression.py`, then `growth.py`."""
