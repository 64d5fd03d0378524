"""Cambricon MLUs: the cards, their driver and the Neuware toolkit."""
