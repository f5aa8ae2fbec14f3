"""Sampling a hierarchical model, diagnosing and scoring the draws, and storing the fit."""
