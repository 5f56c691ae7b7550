"""The contenders of bench/step.py."""
