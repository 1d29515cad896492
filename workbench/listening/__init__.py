"""Blind listening tests: planning, rendering, taking and analysing them. Nothing here knows Qt."""
