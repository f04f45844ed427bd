"""What only models of earlier formats need."""
