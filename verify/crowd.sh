#!/bin/sh
# Keeps 32 clients on `tenon serve` for five minutes.
exec "$PYTHON" -B verify/serving/crowd.py
