"""Adapters for programs written for other projects."""
