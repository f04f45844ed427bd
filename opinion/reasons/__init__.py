"""Why a product scores as it does: aspects, needs, quotes and trends."""
