"""Pretrained vectors: sentence encoders, static word vectors, and translations made with them."""
