"""`probe`: search for a problem on which a live implementation departs. Start at `prober.py`."""
