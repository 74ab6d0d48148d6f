#!/bin/sh
# Watches the memory of `tenon serve` under endless uploads, and then under requests of every kind.
exec "$PYTHON" -B verify/serving/flood.py
