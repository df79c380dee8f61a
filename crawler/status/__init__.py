"""Telling people and monitors how a run goes."""
