"""Refinement: the sample teaches a weight for every word and pair, and topics are kept out."""
